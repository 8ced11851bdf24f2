"""Writes a small .xlsx workbook to the path given, with the features that the reader has to know."""

import sys
import zipfile

BOOK = """<workbook xmlns:r="relationships"><workbookPr date1904="{mac}"/><calcPr fullCalcOnLoad="1"/><sheets>
<sheet name="About" r:id="a"/><sheet name="Sales" r:id="b"/></sheets></workbook>"""
LINKS = """<Relationships><Relationship Id="a" Target="worksheets/one.xml"/>
<Relationship Id="b" Target="/xl/worksheets/two.xml"/></Relationships>"""
STYLES = """<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yyyy\\ hh:mm"/>
<numFmt numFmtId="165" formatCode="[Red]0.0&quot; days&quot;"/><numFmt numFmtId="166" formatCode="00000"/></numFmts>
<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/>
<xf numFmtId="166"/></cellXfs></styleSheet>"""
STRINGS = """<sst><si><t>day</t></si><si><r><t>am</t></r><r><t>ount</t></r><rPh><t>x</t></rPh></si>
<si><t>paid</t></si></sst>"""
ABOUT = """<row><c t="inlineStr"><is><t>remark</t></is></c></row><row><c t="str"><v>none</v></c></row>"""
SALES = """<row r="1"><c r="A1" t="inlineStr"><is><t>Sales report</t></is></c></row>
<row r="3"><c r="B3" t="s"><v>0</v></c><c r="C3" t="s"><v>1</v></c><c r="D3" t="s"><v>2</v></c></row>
<row r="4"><c r="B4" s="1"><v>45322</v></c><c r="C4" s="3"><v>1.234</v></c><c r="D4" t="b"><v>1</v></c></row>
<row r="5"><c r="B5" s="2"><v>45323.75</v></c><c r="C5"><f>C4*2</f><v>2.468</v></c><c r="D5" t="b"><v>0</v></c></row>
<row r="6"><c r="B6" s="1"/><c r="C6" t="e"><v>#DIV/0!</v></c><c r="D6" t="b"><v>1</v></c></row>"""
# A merged title and a merged label, escapes, padded codes, a hidden row, and formulas that were never worked out.
SHOWN = """<row r="1"><c r="A1" t="str"><v>Doses</v></c></row>
<row r="2"><c t="str"><v>ward_x000D_name</v></c><c t="str"><v>zip</v></c><c t="str"><v>dose</v></c>
<c t="str"><v>twice</v></c></row>
<row r="3"><c t="inlineStr"><is><t>a_x005F_x0041_</t></is></c><c s="4"><v>1234</v></c><c><v>0.125</v></c>
<c r="D3"><f>C3*2</f><v>0</v></c></row>
<row r="4" hidden="1"><c r="B4" s="4"><v>90210</v></c><c><v>0.5</v></c><c><f>C4*2</f><v/></c></row>
<row r="5"><c t="str"><v>b</v></c><c s="4"><v>1234</v></c><c><v>0.125</v></c><c><f>C5*2</f><v>0</v></c></row>"""
MERGES = """<mergeCells count="2"><mergeCell ref="A3:A4"/><mergeCell ref="A1:D1"/></mergeCells>"""

with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as book:
    book.writestr("xl/workbook.xml", BOOK.format(mac=int("1904" in sys.argv[2:])))
    book.writestr("xl/_rels/workbook.xml.rels", LINKS)
    book.writestr("xl/styles.xml", STYLES)
    book.writestr("xl/sharedStrings.xml", STRINGS)
    table = (SHOWN, MERGES) if "shown" in sys.argv[2:] else (SALES, "")
    for name, (rows, merges) in (("one", (ABOUT, "")), ("two", table)):
        book.writestr(f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{rows}</sheetData>{merges}</worksheet>")
