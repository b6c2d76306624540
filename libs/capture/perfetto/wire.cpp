#include "capture/perfetto/wire.h"

#include <cstring>

namespace sightline::perfetto {

bool Field::next() {
  if (!reader_.next()) return false;
  number_ = reader_.tag();
  has_bytes_ = reader_.wire_type() == protozero::pbf_wire_type::length_delimited;
  value_ = 0;
  bytes_ = {};
  switch (reader_.wire_type()) {
    case protozero::pbf_wire_type::varint:
      value_ = reader_.get_uint64();
      break;
    case protozero::pbf_wire_type::fixed64:
      value_ = reader_.get_fixed64();
      break;
    case protozero::pbf_wire_type::fixed32:
      value_ = reader_.get_fixed32();
      break;
    default: {
      const protozero::data_view view = reader_.get_view();
      bytes_ = {view.data(), view.size()};
    }
  }
  return true;
}

void Field::append_varints(std::vector<uint64_t>& out) const {
  if (!has_bytes()) return out.push_back(value_);
  const char* end = bytes_.data() + bytes_.size();
  for (const char* at = bytes_.data(); at != end;) out.push_back(protozero::decode_varint(&at, end));
}

void Field::append_fixed64s(std::vector<uint64_t>& out) const {
  if (!has_bytes()) return out.push_back(value_);
  if (bytes_.size() % sizeof(uint64_t) != 0) throw protozero::invalid_length_exception();
  for (size_t at = 0; at < bytes_.size(); at += sizeof(uint64_t)) {
    std::memcpy(&out.emplace_back(), bytes_.data() + at, sizeof(uint64_t));
  }
}

uint64_t uint_in(std::string_view message, uint32_t number) {
  uint64_t found = 0;
  for (Field field(message); field.next();) {
    if (field.number() == number) found = field.uint();
  }
  return found;
}

uint32_t uint32_in(std::string_view message, uint32_t number) {
  return static_cast<uint32_t>(uint_in(message, number));
}

std::string_view bytes_in(std::string_view message, uint32_t number) {
  std::string_view found;
  for (Field field(message); field.next();) {
    if (field.number() == number) found = field.bytes();
  }
  return found;
}

std::vector<uint64_t> varints_in(std::string_view message, uint32_t number) {
  std::vector<uint64_t> found;
  for (Field field(message); field.next();) {
    if (field.number() == number) field.append_varints(found);
  }
  return found;
}

}  // namespace sightline::perfetto
