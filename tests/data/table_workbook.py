"""Writes a small .xlsx workbook to the path given, with the features that the reader has to know."""

import sys
import zipfile

BOOK = """<workbook xmlns:r="relationships"><workbookPr date1904="{mac}"/><sheets>
<sheet name="About" r:id="a"/><sheet name="Sales" r:id="b"/></sheets></workbook>"""
LINKS = """<Relationships><Relationship Id="a" Target="worksheets/one.xml"/>
<Relationship Id="b" Target="/xl/worksheets/two.xml"/></Relationships>"""
STYLES = """<styleSheet><numFmts><numFmt numFmtId="164" formatCode="dd/mm/yyyy\\ hh:mm"/>
<numFmt numFmtId="165" formatCode="[Red]0.0&quot; days&quot;"/></numFmts>
<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs></styleSheet>"""
STRINGS = """<sst><si><t>day</t></si><si><r><t>am</t></r><r><t>ount</t></r><rPh><t>x</t></rPh></si>
<si><t>paid</t></si></sst>"""
ABOUT = """<row><c t="inlineStr"><is><t>remark</t></is></c></row><row><c t="str"><v>none</v></c></row>"""
SALES = """<row r="1"><c r="A1" t="inlineStr"><is><t>Sales report</t></is></c></row>
<row r="3"><c r="B3" t="s"><v>0</v></c><c r="C3" t="s"><v>1</v></c><c r="D3" t="s"><v>2</v></c></row>
<row r="4"><c r="B4" s="1"><v>45322</v></c><c r="C4" s="3"><v>1.234</v></c><c r="D4" t="b"><v>1</v></c></row>
<row r="5"><c r="B5" s="2"><v>45323.75</v></c><c r="C5"><f>C4*2</f><v>2.468</v></c><c r="D5" t="b"><v>0</v></c></row>
<row r="6"><c r="B6" s="1"/><c r="C6" t="e"><v>#DIV/0!</v></c><c r="D6" t="b"><v>1</v></c></row>"""

with zipfile.ZipFile(sys.argv[1], "w", zipfile.ZIP_DEFLATED) as book:
    book.writestr("xl/workbook.xml", BOOK.format(mac=int("1904" in sys.argv[2:])))
    book.writestr("xl/_rels/workbook.xml.rels", LINKS)
    book.writestr("xl/styles.xml", STYLES)
    book.writestr("xl/sharedStrings.xml", STRINGS)
    for name, rows in (("one", ABOUT), ("two", SALES)):
        book.writestr(f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{rows}</sheetData></worksheet>")
