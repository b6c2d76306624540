// Where the files that a person is likely to open are.
#pragma once

#include <QStringList>

namespace sightline::analyzer {

// For file dialogs.
constexpr const char* kOpenableFiles =
    "Captures, traces and logs (*.sltrace *.json *.gz *.pftrace *.perfetto-trace *.perfetto *.pb *.trace "
    "*.csv);;All files (*)";

// The latest first.
QStringList recent_files();
void add_recent_file(const QString& path);
void forget_recent_files();

// The folder that is chosen in the monitor, else the default one.
QString capture_folder();

}  // namespace sightline::analyzer
