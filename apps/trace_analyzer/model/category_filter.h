#pragma once

#include <set>
#include <string>
#include <vector>

#include "capture/store/store.h"
#include "trace_analyzer/model/name_mask.h"

namespace sightline::analyzer {

// What can be hidden, sorted. The empty one stands for slices without a category, if there are any.
std::vector<std::string> filterable_categories(const Store& store);

// A slice with several categories stays while any of them does. Null if nothing is hidden.
NameMask names_outside(const Store& store, const std::set<std::string>& hidden);

// Lets the slices with this name through again.
void expose_name(const SliceName& name, std::set<std::string>& hidden);

NameMask names_in_both(const NameMask& one, const NameMask& other);

}  // namespace sightline::analyzer
