// Just enough of SQLite to fill a new file.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/result.h"
#include "capture/progress.h"

struct sqlite3;
struct sqlite3_stmt;

namespace sightline::exports {

// The default is NULL.
using SqlValue = std::variant<std::monostate, int64_t, double, std::string_view>;

// After the first failure nothing more is done, and status() keeps saying why.
class Database {
 public:
  // Errors name the file by `shown_path`.
  Database(const std::string& path, std::string shown_path, Progress& progress);

  Status status() const { return status_; }
  void execute(const char* statements);
  // Takes a value for each column. `table` must outlive this object.
  Status insert(std::string_view table, std::initializer_list<SqlValue> values);

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  bool check(int code);
  sqlite3_stmt* insertion_into(std::string_view table, size_t columns);

  std::string shown_path_;
  Status status_;
  std::unique_ptr<sqlite3, Close> connection_;
  std::vector<std::pair<std::string_view, std::unique_ptr<sqlite3_stmt, Close>>> insertions_;
};

}  // namespace sightline::exports
