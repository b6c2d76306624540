// Tables about a capture's frames. Each holds on to the document.
#pragma once

#include "trace_analyzer/model/document.h"
#include "trace_analyzer/panels/figure_table.h"

namespace sightline::analyzer {

// A row for each of the document's hitches.
Table hitch_table(const DocumentPtr& document);
// The same rows, with room for the causes.
Table brief_hitch_table(const DocumentPtr& document);
Table queue_table(const DocumentPtr& document);
// A row for each of the document's series.
Table series_table(const DocumentPtr& document);

}  // namespace sightline::analyzer
