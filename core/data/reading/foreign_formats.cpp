#include "core/data/reading/foreign_formats.h"

#include "core/base/error.h"

#include <array>

namespace cairn::reading {

using namespace std::string_view_literals;

namespace {

struct Format {
    /// Long enough that no header of a text file starts so.
    std::string_view magic;
    std::string_view name;
    std::size_t offset = 0;
};

constexpr std::array formats{
    Format{"PAR1\x15", "a Parquet file"},
    Format{"\x93NUMPY", "a NumPy .npy array"},
    Format{"ARROW1\0"sv, "a Feather or Arrow file"},
    Format{"FEA1\0"sv, "a Feather file"},
    Format{"\xFF\xFF\xFF\xFF", "an Arrow stream"},
    Format{"Obj\x01", "an Avro file"},
    Format{"MATLAB 5.0 MAT", "a MATLAB file"},
    Format{"MATLAB 7.3 MAT", "a MATLAB file"},
    Format{"\x89HDF\r\n", "an HDF5 file"},
    Format{"\x0E\x03\x13\x01", "an HDF4 file"},
    Format{"CDF\x01", "a NetCDF file"},
    Format{"CDF\x02", "a NetCDF file"},
    Format{"SQLite format 3\0"sv, "an SQLite database"},
    Format{"\0Standard Jet DB"sv, "an Access database", 3},
    Format{"\0Standard ACE DB"sv, "an Access database", 3},
    Format{"\x80\x02", "a Python pickle"},
    Format{"\x80\x03", "a Python pickle"},
    Format{"\x80\x04", "a Python pickle"},
    Format{"\x80\x05", "a Python pickle"},
    Format{"$FL2@(#)", "an SPSS file"},
    Format{"$FL3@(#)", "an SPSS file"},
    Format{"<stata_dta>", "a Stata file"},
    Format{"\x71\x02\x01", "a Stata file"},
    Format{"\x72\x02\x01", "a Stata file"},
    Format{"\x73\x02\x01", "a Stata file"},
    Format{"\xC2\xEA\x81\x60", "a SAS file", 12},
    Format{"HEADER RECORD*******", "a SAS transport file"},
    Format{"RDX2\nX\n", "an R data file"},
    Format{"RDX3\nX\n", "an R data file"},
    Format{"X\n\0\0\0"sv, "an R data file"},
    Format{"\0\0\0\0{\""sv, "a safetensors file", 4},
    Format{"%PDF-", "a PDF document"},
    // A zip archive names its first member at byte 30.
    Format{"mimetypeapplication/vnd.oasis", "an OpenDocument file such as .ods", 30},
};

/// Formats whose mark could also start a column's name, and so needs a second sign.
std::string_view nameByTwoSigns(std::string_view file) {
    const std::string_view head = file.substr(0, 256);
    const bool isBinary = head.find('\0') != std::string_view::npos;
    if (isBinary && file.starts_with("PAR1"))
        return "a Parquet file";
    if (isBinary && file.starts_with("ORC"))
        return "an ORC file";
    if (isBinary && head.find("DUCK") == 8)
        return "a DuckDB database";
    if (isBinary && (file.starts_with("$FL2") || file.starts_with("$FL3")))
        return "an SPSS file";
    if (!file.starts_with("PK\x03\x04") || head.size() < 30)
        return {};
    const std::string_view member = head.substr(30, static_cast<unsigned char>(head[26]));
    if (member.ends_with(".npy"))
        return "a NumPy .npz archive";
    return member.ends_with("/data.pkl") ? "a PyTorch file" : "";
}

} // namespace

void refuseForeignFormat(std::string_view file) {
    if (file.starts_with("\xD0\xCF\x11\xE0"))
        throw Error("It is an old .xls workbook, or one with a password. Save it as CSV, or as .xlsx without one.");
    for (const std::string_view magic :
         {"\x1F\x8B", "BZh9", "\xFD\x37zXZ", "\x28\xB5\x2F\xFD", "7z\xBC\xAF", "Rar!\x1A", "\x04\x22\x4D\x18"})
        if (file.starts_with(magic))
            throw Error("It is compressed. Unpack it first.");
    std::string_view name = nameByTwoSigns(file);
    for (const Format& format : formats)
        if (file.size() > format.offset && file.substr(format.offset).starts_with(format.magic))
            name = format.name;
    if (!name.empty())
        throw Error("It is ", name, ", which Cairn does not read as a table. Save the table as CSV or .xlsx.");
}

} // namespace cairn::reading
