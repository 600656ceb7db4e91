// CSV tables, and the masks in their cells.
#include <random>

#include "base/text.hpp"
#include "files.hpp"
#include "io/tables/csv.hpp"
#include "io/tables/rle.hpp"

namespace voxtally {
namespace {

using namespace std::string_literals;

CsvTable table_of(const std::string& text) { return CsvTable(file_of("t.csv", text)); }

// "id|p / a|1", with each cell as a category.
std::string shown(const std::string& text) {
  const CsvTable table = table_of(text);
  std::string rows = join(table.header(), "|");
  for (std::size_t row = 0; row < table.row_count(); ++row) {
    for (std::size_t column = 0; column < table.header().size(); ++column) {
      rows += (column == 0 ? " / " : "|") + table.category(row, column);
    }
  }
  return rows;
}

TEST(Csv, OrdinaryFilesReadAsTheCleanOne) {
  for (const char* const text : {
           "key,p\n007,0.5\nb,1\n",
           "\xEF\xBB\xBFkey,p\r\n007,0.5\r\nb,1\r\n\r\n",
           "key,p\r007,0.5\rb,1",
           "key;p\n007;0,5\nb;1,0\n",
           "sep=;\nkey;p\n007;0,5\nb;TRUE\n",
           "key\tp\n007\t0,5\nb\t1.00\n",
           "key|p\n007|.5\nb|1\n",
           "\"key\",\"p\"\n\"007\",\"0,5\"\n\"b\",\"1\"\n",
           " key , p \n 007\xC2\xA0, \"5e-1\" \n\n,\nb, True\n",
           ",key,p\n0,007,0.5\n1,b,1.0\n",
           ",Unnamed: 0,key,p\n0,7,007,0.5\n1,3,b,1\n",
           "Results\n\nkey,p\n007,0.5\nb,1\n",
           "Results;;\n;;\nkey;p;\n007;0,5;\nb;1;\n",
           "Results, final, v2\nkey;p\n007;0,5\nb;1\n",
           ",,\n,key,p\n,007,0.5\n,b,1\n",
           ",Results,\n,key,p\n,007,0.5\n,b,1\n",
           "key,p\n007,0.5,\nb,1,,\n",
           "# key,p\n007,5.0e-01\nb,1.000e+00\n",
       }) {
    SCOPED_TRACE(text);
    const CsvTable table = table_of(text);
    ASSERT_EQ(join(table.header(), "|"), "key|p");
    ASSERT_EQ(table.row_count(), 2U);
    EXPECT_EQ(table.cell(0, 0), "007");
    EXPECT_EQ(table.category(0, 0), "007");
    EXPECT_EQ(table.number(0, 1), 0.5);
    EXPECT_EQ(table.category(1, 1), "1");
  }
}

TEST(Csv, SeparatorsInsideCellsDoNotMislead) {
  EXPECT_EQ(shown("key,labels\na,x;y\nb,x;z\n"), "key|labels / a|x;y / b|x;z");
  EXPECT_EQ(shown("key,labels\na,x|y\n"), "key|labels / a|x|y");
  EXPECT_EQ(shown("key;a, b\nx;1,5\n"), "key|a, b / x|1,5");
  EXPECT_EQ(shown("a,b\n\"x \"\"y\"\",\nz\",5\" tall\n"), "a|b / x \"y\",\nz|5\" tall");
  EXPECT_EQ(shown("key\na\nb\n"), "key / a / b");
}

TEST(Csv, TitlesOfSeveralCellsNeedEvidence) {
  EXPECT_EQ(shown("Exported,today\nid,p\na,1\n"), "id|p / a|1");
  EXPECT_EQ(shown("Results, final\nkey,p,q\na,1,2\n"), "key|p|q / a|1|2");
  EXPECT_EQ(shown("Name: results\nid,p\na,1\n"), "id|p / a|1");
  EXPECT_EQ(shown("key,label\n\na,cat\nb,dog\n"), "key|label / a|cat / b|dog");
}

TEST(Csv, AnUnnamedIndexOfIdsIsKept) {
  EXPECT_EQ(shown(",p,q\n0,0.5,1\n1,0.2,0\n"), "|p|q / 0|0.5|1 / 1|0.2|0");
  EXPECT_EQ(shown(",p,q\n0,0,1\n1,1,0\n2,1,1\n"), "|p|q / 0|0|1 / 1|1|0 / 2|1|1");
  EXPECT_EQ(shown(",label\na,cat\n"), "|label / a|cat");
}

TEST(Csv, NeitherPositionsNorValuesAreTakenForIdsOrNames) {
  EXPECT_EQ(shown("index,study,label\n0,a,1\n1,b,0\n"), "study|label / a|1 / b|0");
  EXPECT_EQ(table_of("label,p,study\n1,0.5,a\n").id_column(), 2U);
  EXPECT_REFUSAL(table_of("a,1\nb,0\n"), "table-no-header");
  EXPECT_REFUSAL(table_of("id,A,\na,0,9\n"), "table-row-length");
}

TEST(Csv, ColumnsAreFoundByName) {
  const CsvTable table = table_of("Patient ID,Pleural-Thickening,Image Index\n");
  EXPECT_EQ(table.find("pleural_thickening"), 1U);
  EXPECT_EQ(table.find({"age", "patient_id"}), 0U);
  EXPECT_EQ(table.id_column(), 2U);
  EXPECT_EQ(table_of("key,p\n").id_column(), 0U);
  EXPECT_REFUSAL(table.require("age"), "The columns are: Patient ID, ");
  EXPECT_REFUSAL(table_of("id,P,p\n"), "table-repeated-column");
}

TEST(Csv, AThousandsMarkIsNeverTakenForADecimalOne) {
  const auto first = [](const char* text) { return table_of(text).number(0, 1); };
  EXPECT_EQ(first("id,v\na,\"1,234\"\n"), std::nullopt);
  EXPECT_EQ(first("id,v\na,\"1,234\"\nb,\"0,5\"\n"), 1.234);
  EXPECT_EQ(first("id;v\na;1,234\n"), 1.234);
  EXPECT_EQ(first("id;v\na;1,234\nb;0.5\n"), std::nullopt);
  EXPECT_EQ(first("id;v\na;1.234\n"), 1.234);
  EXPECT_EQ(first("id;v\na;1.234\nb;0,5\n"), std::nullopt);
  for (const char* const text : {"id,v\na,nan", "id,v\na,inf", "id,v\na,", "id,v\na,5%"}) {
    EXPECT_EQ(first(text), std::nullopt) << text;
  }
}

TEST(Csv, EveryBrokenRowIsNamedByItsLine) {
  const auto read = [] { return table_of("id,p\n\"a\n\",1\n\nb,0,5\nc\nd,\"1\"2\n"); };
  EXPECT_REFUSAL(read(), "t.csv: row 5: The row has 3 cells, but the header has 2.");
  EXPECT_REFUSAL(read(), "row 6: The row has 1 cell,");
  EXPECT_REFUSAL(read(), "table-quotes: t.csv: row 7");
  EXPECT_REFUSAL(table_of("key,p\na,0,5\nb,0,7\n"), "decimal commas");
  EXPECT_REFUSAL(table_of("id,p\na,\"1\nb,2\n"), "row 2: A quote is never closed");
  EXPECT_EQ(table_of("Title\n\nid,p\na,1\n").at_row(0, {}).place, "row 4");
}

TEST(Csv, OtherFormatsAreExplained) {
  EXPECT_REFUSAL(table_of("\xFF\xFEi\0d\0"s), "UTF-16, not UTF-8 text. Save it as \"CSV UTF-8\"");
  EXPECT_REFUSAL(table_of("i\0d\0"s), "UTF-16");
  EXPECT_REFUSAL(table_of("PK\3\4"), "workbook");
  EXPECT_REFUSAL(table_of("id\ncaf\xE9\n"), "not-utf8: t.csv: row 2");
  EXPECT_REFUSAL(table_of(" \n,\n"), "table-empty");
}

TEST(Csv, RefusesWhatIsPastALimit) {
  EXPECT_REFUSAL(table_of("id" + std::string(20'000, ',')), "20,000 columns");
  EXPECT_REFUSAL(table_of(std::string(10'000'002, '\n')), "lines in one table");
  EXPECT_REFUSAL(CsvTable(File{.name = "t.csv", .size = 500'000'001}), "bytes in one text file");
}

TEST(Csv, ExportedTextIsNeverAFormula) {
  EXPECT_EQ(csv_text("liver"), "liver");
  EXPECT_EQ(csv_text("-1"), "-1");
  EXPECT_EQ(csv_text("\x1B[2J"), "\\x1b[2J");
  EXPECT_EQ(csv_text("=1+1"), "'=1+1");
  EXPECT_EQ(csv_text("-1+1"), "'-1+1");
  EXPECT_EQ(csv_text(" @A(\"b\")"), "\"' @A(\"\"b\"\")\"");
  EXPECT_EQ(csv_text("a;=b"), "\"a;=b\"");
}

// Rows "0 1 1" and "0 0 1", as runs down its columns.
const Region kColumns{{1, 0, 1}, {2, 0, 2}};

Region pairs(std::string_view text, int base = 1) {
  return decode_rle(text, {.height = 2, .width = 3, .base = base});
}

Region coco(std::string_view text) { return decode_rle(text, {2, 3, RleDialect::kCoco}); }

TEST(Rle, EachDialectGivesTheSameMask) {
  for (const char* const text : {"3 1 5 2", " 5 2  3 1 ", "3 1 5 1 6 1", "[3, 1, 5.0, 2]"}) {
    EXPECT_EQ(pairs(text), kColumns) << text;
  }
  EXPECT_EQ(pairs("2 1 4 2", 0), kColumns);
  EXPECT_EQ(decode_rle("2 1 1 2", {2, 3, RleDialect::kRelative}), kColumns);
  for (const char* const text :
       {"[2,1,1,2]", "2 1 1 2", "2111", "b'2111'", R"({"size": [2, 3], "counts": "2111"})",
        "{'counts': [2, 1, 1, 2], 'size': [2, 3]}"}) {
    EXPECT_EQ(coco(text), kColumns) << text;
  }
}

TEST(Rle, AgreesWithPaintingEachPixel) {
  constexpr std::uint32_t kSide = 23;
  std::mt19937 random(3);
  for (int trial = 0; trial < 300; ++trial) {
    std::string relative;
    std::string absolute;
    Region painted;
    // Stretches may touch, be empty, or cross into later columns.
    for (std::uint32_t at = 0; at < kSide * kSide - 100;) {
      const std::uint32_t gap = random() % 30;
      const std::uint32_t length = random() % (trial % 2 == 0 ? 6 : 70);
      relative += std::to_string(gap) + " " + std::to_string(length) + " ";
      at += gap;
      if (length > 0) absolute += std::to_string(at + 1) + " " + std::to_string(length) + " ";
      for (const std::uint32_t end = at + length; at < end; ++at) {
        append_run(painted, {at / kSide, at % kSide, at % kSide + 1});
      }
    }
    ASSERT_EQ(decode_rle(relative, {kSide, kSide, RleDialect::kRelative}), painted) << relative;
    ASSERT_EQ(decode_rle(absolute, {kSide, kSide}), painted) << absolute;
  }
}

TEST(Rle, EmptyMasks) {
  for (const char* const text : {"", " ", "-1"}) EXPECT_EQ(pairs(text), Region{});
  EXPECT_EQ(coco("6"), Region{});
  EXPECT_EQ(decode_rle("10000", {100, 100, RleDialect::kCoco}), Region{});
}

TEST(Rle, OrderAndBaseAreDeclared) {
  EXPECT_EQ(pairs("2 2"), (Region{{0, 1, 2}, {1, 0, 1}}));
  EXPECT_EQ(decode_rle("2 2", {.height = 2, .width = 3, .column_major = false}),
            (Region{{0, 1, 3}}));
  EXPECT_EQ(pairs("6 1"), (Region{{2, 1, 2}}));
  EXPECT_REFUSAL(pairs("0 1"), "zero-based");
  EXPECT_REFUSAL(pairs("6 2"), "a 2×3 image has 6 pixels");
  EXPECT_REFUSAL(pairs("6 1", 0), "one-based");
}

TEST(Rle, NamesTheLikelyDialect) {
  EXPECT_REFUSAL(pairs("2111"), "is a COCO string");
  EXPECT_REFUSAL(pairs("0, 2, 4"), "COCO's alternating counts");
  EXPECT_REFUSAL(decode_rle("50 3 7 3 7 3", {10, 10}), "relative");
  EXPECT_REFUSAL(pairs("1 3 2 3"), "overlaps");
  EXPECT_REFUSAL(pairs("1 1 3"), "3 numbers");
  EXPECT_REFUSAL(pairs("1 0"), "length 0");
  EXPECT_REFUSAL(pairs("1 -2"), "not a list of positive whole numbers");
  EXPECT_REFUSAL(pairs("1 99999999999999999999999"), "outside the image");
  EXPECT_REFUSAL(coco("3 1 5 2"), "add up to 11");
  EXPECT_REFUSAL(coco("{'size': [3, 2], 'counts': '2111'}"), "size is \"[3, 2]\"");
  EXPECT_REFUSAL(decode_rle("3 1 5 2", {2, 3, RleDialect::kRelative}), "start_length");
}

TEST(FirstRows, EndWithAWholeRowEvenWhereCellsHoldLineBreaks) {
  std::string table = "id,note\n";
  for (int row = 0; row < 30000; ++row) table += std::to_string(row) + ",\"one\ntwo\"\n";
  const CsvTable head(first_rows(file_of("long.csv", table)));
  ASSERT_EQ(head.row_count(), 99U);
  EXPECT_EQ(head.cell(98, 1), "one\ntwo");
}

}  // namespace
}  // namespace voxtally
