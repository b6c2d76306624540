#include "trace_analyzer/frame_view/command_model.h"

#include <QColor>
#include <QFontMetrics>
#include <QSize>

#include "base/text.h"
#include "trace_analyzer/frame_view/command_description.h"
#include "trace_analyzer/frame_view/frame_controls.h"
#include "trace_analyzer/timeline/slice_style.h"
#include "ui/plain_text.h"

namespace sightline::analyzer {
namespace {

constexpr int kCommandRowPadding = 3;

QString column_title_of(const inspect::Measure& measure) {
  return short_display(measure.title)
      .replace("Fragment invocations", "Fragments")
      .replace("invocations", "inv.")
      .replace("Primitives after clipping", "After clipping");
}

}  // namespace

void CommandModel::set_outline(inspect::CommandTreePtr tree,
                               std::shared_ptr<const inspect::Outline> outline) {
  beginResetModel();
  tree_ = std::move(tree);
  outline_ = std::move(outline);
  measures_ = {inspect::kGpuTime};
  for (inspect::MeasureIndex measure = inspect::kFirstStatistic; measure < tree_->measures().size();
       ++measure) {
    if (tree_->measures()[measure].measured || measure == inspect::kPrimitives ||
        measure == inspect::kFragmentInvocations)
      measures_.push_back(measure);
  }
  endResetModel();
}

QModelIndex CommandModel::index_of(inspect::NodeIndex node) const {
  if (!outline_ || !outline_->shows(node)) return {};
  return createIndex(static_cast<int>(outline_->entries[node].row), 0, quintptr{node});
}

std::optional<inspect::MeasureIndex> CommandModel::measure_in(int column) const {
  return column >= 1 && column <= std::ssize(measures_) ? std::optional(measures_[column - 1]) : std::nullopt;
}

QModelIndex CommandModel::index(int row, int column, const QModelIndex& parent) const {
  if (row < 0 || row >= rowCount(parent) || column < 0 || column >= columnCount(parent)) return {};
  return createIndex(row, column,
                     quintptr{outline_->children[outline_->entries[node_at(parent)].first_child + row]});
}

QModelIndex CommandModel::parent(const QModelIndex& child) const {
  return child.isValid() ? index_of(outline_->entries[node_at(child)].parent) : QModelIndex();
}

int CommandModel::rowCount(const QModelIndex& parent) const {
  return outline_ && parent.column() <= 0 ? static_cast<int>(outline_->entries[node_at(parent)].child_count)
                                          : 0;
}

int CommandModel::columnCount(const QModelIndex& /*parent*/) const {
  return outline_ ? static_cast<int>(measures_.size()) + 2 : 0;
}

Qt::ItemFlags CommandModel::flags(const QModelIndex& index) const {
  if (!index.isValid()) return {};
  const Qt::ItemFlags usual = Qt::ItemIsEnabled | Qt::ItemIsSelectable;
  return outline_->entries[node_at(index)].child_count == 0 ? usual | Qt::ItemNeverHasChildren : usual;
}

std::string CommandModel::text_of(inspect::NodeIndex node, int column) const {
  if (const auto measure = measure_in(column))
    return figure_text(*measure, tree_->figure(node, *measure), tree_->is_partial(node, *measure));
  if (column != 0) {
    const uint32_t pipeline = tree_->pipeline_of(node);
    return pipeline == inspect::kNone ? "" : tree_->pipelines()[pipeline].name;
  }
  if (tree_->nodes()[node].kind != inspect::NodeKind::kCommand) return tree_->title_of(node);
  return concat(tree_->number_of(node), "  ", tree_->title_of(node));
}

QVariant CommandModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const inspect::NodeIndex node = node_at(index);
  const inspect::CommandNode& shown = tree_->nodes()[node];
  const std::optional<inspect::MeasureIndex> measure = measure_in(index.column());
  switch (role) {
    case Qt::DisplayRole:
      return short_display(text_of(node, index.column()));
    case Qt::ToolTipRole:
      return measure ? QVariant() : ui::plain_tooltip(short_display(text_of(node, index.column())));
    case Qt::SizeHintRole:
      return QSize(0, QFontMetrics(QFont()).height() + kCommandRowPadding);
    case Qt::DecorationRole:
      return index.column() == 0 && shown.has_slice() ? color_of(tree_->store().name(shown.slice))
                                                      : QVariant();
    case Qt::TextAlignmentRole:
      return headerData(index.column(), Qt::Horizontal, role);
    case Qt::ForegroundRole:
      return shown.kind == inspect::NodeKind::kOwnWork || (measure && !tree_->figure(node, *measure))
                 ? ui::theme_colors().muted_text
                 : QVariant();
    default:
      return {};
  }
}

QVariant CommandModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount({})) return {};
  const std::optional<inspect::MeasureIndex> measure = measure_in(section);
  switch (role) {
    case Qt::DisplayRole:
      return measure ? column_title_of(tree_->measures()[*measure])
                     : QString(section == 0 ? "Command" : "Pipeline");
    case Qt::ToolTipRole:
      if (measure == inspect::kGpuTime)
        return ui::plain_tooltip("Each row is timed by itself.\n" + short_display(kDrawsOverlap));
      return measure ? ui::plain_tooltip(short_display(tree_->measures()[*measure].title)) : QVariant();
    case Qt::TextAlignmentRole:
      return (Qt::AlignVCenter | (measure ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    case Qt::InitialSortOrderRole:
      return measure ? Qt::DescendingOrder : Qt::AscendingOrder;
    default:
      return {};
  }
}

}  // namespace sightline::analyzer
