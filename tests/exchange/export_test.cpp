#include "capture/export.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <sqlite3.h>
#include <sys/resource.h>

#include <algorithm>
#include <memory>

#include "base/text.h"
#include "samples.h"
#include "support/scratch.h"
#include "traces.h"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Each row with its values between bars.
Lines query(const std::string& path, const std::string& sql) {
  sqlite3* opened = nullptr;
  EXPECT_EQ(sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READONLY, nullptr), SQLITE_OK);
  const std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection(opened, sqlite3_close);
  sqlite3_stmt* statement = nullptr;
  EXPECT_EQ(sqlite3_prepare_v2(opened, sql.c_str(), -1, &statement, nullptr), SQLITE_OK)
      << sqlite3_errmsg(opened);
  Lines rows;
  while (sqlite3_step(statement) == SQLITE_ROW) {
    std::string& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      const auto* value = reinterpret_cast<const char*>(sqlite3_column_text(statement, column));
      if (column != 0) row += '|';
      row += value != nullptr ? std::string_view(value, sqlite3_column_bytes(statement, column)) : "NULL";
    }
  }
  sqlite3_finalize(statement);
  return rows;
}

// Writes fail past it, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

TEST(SqliteExport, HoldsEveryPartOfTheStore) {
  const ScratchDirectory scratch;
  const std::string path = scratch.write("out.SQLite", "an older file");
  ASSERT_TRUE(export_capture(awkward_store(), path));
  const std::string name(kAwkwardName);
  EXPECT_THAT(query(path, "PRAGMA integrity_check"), ElementsAre("ok"));
  EXPECT_THAT(query(path, "PRAGMA foreign_key_check"), ElementsAre());
  EXPECT_THAT(query(path, "SELECT origin_ns, lost_events, text FROM capture, warnings"),
              ElementsAre("-500|3|" + name));
  EXPECT_THAT(query(path, "SELECT pid, name FROM processes"),
              ElementsAre("7|" + name, "7|same pid", "NULL|System"));
  EXPECT_THAT(
      query(path,
            "SELECT s.name, s.start_ns, s.duration_ns, s.lane, p.name, s.is_instant FROM slices s "
            "JOIN tracks t ON t.id = s.track_id LEFT JOIN slices p ON p.id = s.parent_id "
            "WHERE t.kind = 'thread' AND t.tid = 1 ORDER BY s.start_ns, s.depth"),
      ElementsAre("parent|0|1500|0|NULL|0", "same times|0|1500|0|parent|0", "|500|0|0|same times|0",
                  "across|1000|1000|0|NULL|0", name + "|1400|1100|1|NULL|0", "moment|1500|0|0|NULL|1"));
  EXPECT_THAT(
      query(path, "SELECT typeof(value), value FROM args JOIN slices ON id = slice_id WHERE name = 'parent'"),
      ElementsAre("text|" + name, "real|2.0", "integer|-9223372036854775808", "integer|0", "text|",
                  "text|12"));
  EXPECT_THAT(query(path,
                    "SELECT a.name, b.name FROM flows JOIN slices a ON a.id = from_slice_id JOIN slices b ON "
                    "b.id = to_slice_id"),
              testing::UnorderedElementsAre("parent|" + name, "parent|moment", name + "|earlier"));
  EXPECT_THAT(query(path,
                    "SELECT count(*), max(value), max(time_ns) FROM counters JOIN tracks ON id = track_id "
                    "WHERE unit = '%'"),
              ElementsAre("4|3000.1|3500"));
  EXPECT_THAT(
      query(path, "SELECT number, duration_ns, gpu_busy_ns, gpu_start_ns, draws, in_statistics FROM frames"),
      ElementsAre("1|1000|NULL|NULL|NULL|0", "2|16666667|5000|2500|10|1"));
  EXPECT_THAT(query(path, "EXPLAIN QUERY PLAN SELECT * FROM slices WHERE name = 'a'"),
              ElementsAre(HasSubstr("slices_by_name")));
}

TEST(SqliteExport, ARangeRefersOnlyToWhatItHolds) {
  const ScratchDirectory scratch;
  Progress progress;
  ASSERT_TRUE(
      export_capture(open_trace(android_game(4)), scratch.file("a.sqlite"), Interval{1200, 1500}, progress));
  EXPECT_THAT(query(scratch.file("a.sqlite"), "PRAGMA foreign_key_check"), ElementsAre());
  EXPECT_THAT(query(scratch.file("a.sqlite"),
                    "SELECT (SELECT count(*) FROM slices), (SELECT count(*) FROM flows), number FROM frames"),
              ElementsAre("5|1|2"));
}

TEST(CsvExport, HasARowForEachFrameAndNoFormulas) {
  const ScratchDirectory scratch;
  ASSERT_TRUE(export_capture(awkward_store(), scratch.file("a.csv")));
  const std::string series = "\"'=1+1\"\"'; DROP TABLE slices;--��\\é\",7,\"CPU\",";
  EXPECT_EQ(contents_of(scratch.file("a.csv")),
            "process,pid,series,frame,start_ms,frame_ms,cpu_busy_ms,gpu_busy_ms,gpu_start_ms,gpu_end_ms,"
            "draws,dispatches,"
            "submits,in_statistics,sampled\n" +
                series + "1,0.000500,0.001000,,,,,,,0,0,0\n" + series +
                "2,0.001500,16.666667,1.234567,0.005000,0.002500,0.009500,10,0,2,1,0\n");
}

TEST(CsvExport, ARangeLeavesOutTheFramesThatOnlyTouchIt) {
  const ScratchDirectory scratch;
  const Store store = open_trace(android_game(5));
  Progress progress;
  ASSERT_TRUE(export_capture(store, scratch.file("a.csv"), Interval{1900, 2900}, progress));
  const Store again = open_trace(contents_of(scratch.file("a.csv")));
  ASSERT_EQ(again.main_frames()->frames.size(), 1U);
  EXPECT_EQ(again.main_frames()->frames[0].number, 3U);
  EXPECT_EQ(again.main_frames()->frames[0].gpu_busy, 500);

  const Status none = export_capture(store, scratch.file("b.csv"), Interval{0, 10}, progress);
  ASSERT_FALSE(none);
  EXPECT_THAT(none.error().message, HasSubstr("the range has no frames"));
}

TEST(Exports, AnUnknownEndingNamesTheKnownOnes) {
  const Status known = check_export_format("a.xlsx");
  ASSERT_FALSE(known);
  for (const ExportFormat& format : kExportFormats)
    EXPECT_THAT(known.error().message, HasSubstr(std::string(format.ending)));
}

TEST(Exports, ACancelOrAFullDiskLeavesTheOldFileAndNothingElse) {
  const Store store = open_trace(android_game(2000));
  for (const ExportFormat& format : kExportFormats) {
    const ScratchDirectory scratch;
    const std::string path = scratch.write(concat("out", format.ending), "old");
    Progress progress;
    progress.cancelled = true;
    const Status cancelled = export_capture(store, path, std::nullopt, progress);
    ASSERT_FALSE(cancelled);
    EXPECT_EQ(cancelled.error().message, "The export was cancelled.");

    const Status full = [&] {
      const FileSizeLimit limit(100'000);
      return export_capture(store, path);
    }();
    ASSERT_FALSE(full) << path;
    EXPECT_THAT(full.error().message, testing::StartsWith("Cannot write " + path + ": "));
    EXPECT_EQ(contents_of(path), "old");
    EXPECT_THAT(files_ending(scratch.path(), ""), ElementsAre(path));
  }
}

}  // namespace
}  // namespace sightline::test
