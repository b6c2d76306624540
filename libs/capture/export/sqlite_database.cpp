#include "capture/export/sqlite_database.h"

#include <sqlite3.h>

#include <algorithm>

#include "base/os/file.h"
#include "base/text.h"

namespace sightline::exports {
namespace {

constexpr int kStepsPerCancelCheck = 100'000;

int bind_value(sqlite3_stmt* statement, int column, const SqlValue& value) {
  if (const auto* integer = std::get_if<int64_t>(&value))
    return sqlite3_bind_int64(statement, column, *integer);
  if (const auto* real = std::get_if<double>(&value)) return sqlite3_bind_double(statement, column, *real);
  const auto* text = std::get_if<std::string_view>(&value);
  if (text == nullptr) return sqlite3_bind_null(statement, column);
  const std::string valid = to_valid_utf8(*text);
  return sqlite3_bind_text64(statement, column, valid.data(), valid.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

}  // namespace

void Database::Close::operator()(sqlite3* connection) const {
  sqlite3_close(connection);
}

void Database::Close::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

Database::Database(const std::string& path, std::string shown_path, Progress& progress)
    : shown_path_(std::move(shown_path)) {
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(path.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  if (!check(code)) return;
  const auto is_cancelled = [](void* watched) { return static_cast<Progress*>(watched)->cancelled ? 1 : 0; };
  sqlite3_progress_handler(opened, kStepsPerCancelCheck, is_cancelled, &progress);
  // Nobody sees the file before it is complete, so it needs no journal and no locks.
  execute("PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;");
  // Past the process's limit a write would raise a signal rather than fail.
  constexpr uint64_t kPageBytes = 4096;
  const uint64_t pages = std::min<uint64_t>(os::file_size_limit() / kPageBytes, UINT32_MAX - 1);
  if (pages < 2) check(SQLITE_FULL);
  execute(concat("PRAGMA page_size = ", kPageBytes, "; PRAGMA max_page_count = ", pages).c_str());
}

bool Database::check(int code) {
  if (code == SQLITE_OK || code == SQLITE_DONE) return true;
  std::string reason = sqlite3_errstr(code);
  if (code == SQLITE_FULL) {
    reason = "no space is left for it or for its temporary files; free some, or export a shorter range";
  } else if (const int cause = sqlite3_system_errno(connection_.get()); cause != 0) {
    reason = os::describe_error(cause);
  }
  status_ = Error{concat("Cannot write ", shown_path_, ": ", reason, ".")};
  return false;
}

void Database::execute(const char* statements) {
  if (status_) check(sqlite3_exec(connection_.get(), statements, nullptr, nullptr, nullptr));
}

sqlite3_stmt* Database::insertion_into(std::string_view table, size_t columns) {
  for (const auto& [name, statement] : insertions_) {
    if (name == table) return statement.get();
  }
  std::string text = concat("INSERT INTO ", table, " VALUES (?");
  for (size_t column = 1; column < columns; ++column) text += ",?";
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(connection_.get(), (text + ")").c_str(), -1, &statement, nullptr));
  insertions_.emplace_back(table, statement);
  return statement;
}

Status Database::insert(std::string_view table, std::initializer_list<SqlValue> values) {
  sqlite3_stmt* statement = status_ ? insertion_into(table, values.size()) : nullptr;
  if (statement == nullptr) return status_;
  int column = 0;
  for (const SqlValue& value : values) {
    if (!check(bind_value(statement, ++column, value))) return status_;
  }
  check(sqlite3_step(statement));
  sqlite3_reset(statement);
  return status_;
}

}  // namespace sightline::exports
