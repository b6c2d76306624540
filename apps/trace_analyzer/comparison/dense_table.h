#pragma once

class QString;
class QTableView;

namespace sightline::analyzer {

// Gives a view that has its model the analyzer's look: whole rows, sorting and copying.
void set_up_dense_table(QTableView& table, const QString& name);

}  // namespace sightline::analyzer
