#include "capture/perfetto/packets.h"

#include <zstd.h>

#include <algorithm>
#include <memory>
#include <new>

#include "base/text.h"
#include "capture/perfetto/fields.h"
#include "capture/perfetto/wire.h"

namespace sightline::perfetto {
namespace {

constexpr char kPacketTag = 0x0A;
// Bounds the work that a file of noise can cause, in fields read while looking for packets in it.
constexpr int64_t kSearchBudget = 50'000'000;
constexpr int64_t kCostOfAnException = 100;
constexpr size_t kSniffedBytes = 64 << 10;

struct Framed {
  enum class State : uint8_t { kSound, kMalformed, kNoPacket, kCut };

  State state = State::kNoPacket;
  size_t end = 0;
  int64_t fields = 0;
  // Has a field that packets have and the messages inside them rarely do.
  bool is_typical = false;
  std::string_view deflated;
  std::string_view zstd;
};

Framed frame_at(std::string_view bytes, size_t offset) {
  Framed found;
  if (bytes[offset] != kPacketTag) return found;
  try {
    const char* body = bytes.data() + offset + 1;
    const char* limit = bytes.data() + bytes.size();
    found.state = Framed::State::kCut;
    const uint64_t size = protozero::decode_varint(&body, limit);
    if (size > static_cast<uint64_t>(limit - body)) return found;
    found.state = Framed::State::kMalformed;
    found.end = static_cast<size_t>(body - bytes.data()) + size;
    for (Field field({body, size}); field.next(); ++found.fields) {
      if (field.number() == packet::kCompressedPackets) found.deflated = field.bytes();
      if (field.number() == packet::kZstdCompressedPackets) found.zstd = field.bytes();
      found.is_typical |= field.number() == packet::kSequenceId && !field.has_bytes();
    }
    found.is_typical |= !found.deflated.empty() || !found.zstd.empty();
    found.state = Framed::State::kSound;
  } catch (const protozero::exception&) {
    found.fields += kCostOfAnException;
  }
  return found;
}

// The format has no marks to resume at, so this takes the first typical packet that two more follow.
std::optional<size_t> next_packet_after(std::string_view bytes, size_t offset, int64_t& budget) {
  while (budget > 0 && (offset = bytes.find(kPacketTag, offset + 1)) != std::string_view::npos) {
    size_t at = offset;
    bool is_plausible = true;
    for (int i = 0; i < 3 && is_plausible && at < bytes.size(); ++i) {
      const Framed next = frame_at(bytes, at);
      budget -= next.fields + 1;
      is_plausible = next.state == Framed::State::kSound && (i > 0 || next.is_typical);
      at = next.end;
    }
    if (is_plausible) return offset;
  }
  return std::nullopt;
}

class PacketFinder {
 public:
  PacketFinder(std::string_view file, Progress& progress) : file_(file), progress_(progress) {}

  Result<Packets> find() && {
    if (const Status scanned = scan(file_, 0); !scanned) return scanned.error();
    return std::move(found_);
  }

 private:
  Status scan(std::string_view bytes, int depth) {
    size_t run_start = 0;
    size_t offset = 0;
    const auto resume_at = [&](size_t next) {
      if (offset > run_start) found_.runs.push_back(bytes.substr(run_start, offset - run_start));
      run_start = offset = next;
    };
    while (offset < bytes.size()) {
      if (depth == 0) file_offset_ = offset;
      if (!progress_.report(file_offset_, file_.size())) return cancellation();
      const Framed framed = frame_at(bytes, offset);
      if (framed.state != Framed::State::kSound) {
        resume_at(skip_damage(bytes, offset, framed, depth));
      } else if (framed.deflated.empty() && framed.zstd.empty()) {
        offset = framed.end;
      } else {
        resume_at(framed.end);
        if (Status unpacked = unpack(framed, depth + 1); !unpacked) return unpacked;
      }
    }
    resume_at(offset);
    return {};
  }

  size_t skip_damage(std::string_view bytes, size_t offset, const Framed& framed, int depth) {
    const bool length_is_right =
        framed.state == Framed::State::kMalformed &&
        (framed.end == bytes.size() || frame_at(bytes, framed.end).state == Framed::State::kSound);
    const std::optional<size_t> next =
        length_is_right ? framed.end : next_packet_after(bytes, offset, budget_);
    if (!next && depth == 0 && framed.state == Framed::State::kCut) {
      found_.cut_offset = offset;
    } else {
      note_damage();
    }
    return next.value_or(bytes.size());
  }

  void note_damage() {
    if (found_.damaged_stretches++ == 0) found_.first_damage_offset = file_offset_;
  }

  Status unpack(const Framed& framed, int depth) {
    if (depth > Packets::kNestingLimit) {
      return Error{concat("its compressed packets nest deeper than the limit of ", Packets::kNestingLimit,
                          "; record it again with one level of compression")};
    }
    const auto bytes = framed.zstd.empty() ? inflate_packet(framed.deflated) : unpack_zstd(framed.zstd);
    return bytes ? scan(*bytes, depth) : bytes.error();
  }

  // Deflate cannot say where it was damaged, so nothing that came out of a damaged stream is trusted.
  Result<std::string_view> inflate_packet(std::string_view packed) {
    auto inflated = inflate_all(packed, progress_);
    if (!inflated) return inflated.error();
    if (Status allowed = count_unpacked(inflated->size); !allowed) return allowed.error();
    if (inflated->end != Inflated::End::kWhole) note_damage();
    if (inflated->end == Inflated::End::kDamaged) return std::string_view();
    return found_.inflated.emplace_back(std::move(*inflated)).bytes();
  }

  Result<std::string_view> unpack_zstd(std::string_view packed) {
    if (!zstd_) zstd_.reset(ZSTD_createDCtx());
    if (!zstd_) throw std::bad_alloc();
    ZSTD_DCtx_reset(zstd_.get(), ZSTD_reset_session_only);
    zstd_block_.resize(ZSTD_DStreamOutSize());
    std::string& out = found_.unpacked_zstd.emplace_back();
    ZSTD_inBuffer input{packed.data(), packed.size(), 0};
    for (;;) {
      if (progress_.cancelled) return cancellation();
      ZSTD_outBuffer output{zstd_block_.data(), zstd_block_.size(), 0};
      const size_t wanted = ZSTD_decompressStream(zstd_.get(), &output, &input);
      if (ZSTD_isError(wanted) != 0) {
        note_damage();
        return std::string_view();
      }
      if (Status allowed = count_unpacked(output.pos); !allowed) return allowed.error();
      out.append(zstd_block_, 0, output.pos);
      if (input.pos == input.size && (wanted == 0 || output.pos < output.size)) {
        if (wanted != 0) note_damage();
        return std::string_view(out);
      }
    }
  }

  Status count_unpacked(uint64_t size) {
    unpacked_ += size;
    return check_unpacked_size(unpacked_, file_.size());
  }

  std::string_view file_;
  Progress& progress_;
  Packets found_;
  size_t file_offset_ = 0;
  uint64_t unpacked_ = 0;
  int64_t budget_ = kSearchBudget;
  std::unique_ptr<ZSTD_DCtx, size_t (*)(ZSTD_DCtx*)> zstd_{nullptr, ZSTD_freeDCtx};
  std::string zstd_block_;
};

bool is_never_in_text(char byte) {
  return static_cast<uint8_t>(byte) < 0x20 && byte != '\t' && byte != '\n' && byte != '\r';
}

}  // namespace

bool starts_with_packets(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, kSniffedBytes);
  if (!head.starts_with(kPacketTag) || std::none_of(head.begin(), head.end(), is_never_in_text)) return false;
  size_t offset = 0;
  Framed first = frame_at(bytes, offset);
  while (first.state == Framed::State::kSound && first.fields == 0 && first.end < head.size()) {
    offset = first.end;
    first = frame_at(bytes, offset);
  }
  if (first.state == Framed::State::kSound && first.fields != 0) {
    return first.is_typical || first.end == bytes.size() || bytes[first.end] == kPacketTag;
  }
  // The first packet may be the damaged one.
  int64_t budget = kSearchBudget / 100;
  return next_packet_after(bytes, offset, budget).value_or(SIZE_MAX) < kSniffedBytes;
}

Result<Packets> find_packets(std::string_view bytes, Progress& progress) {
  return PacketFinder(bytes, progress).find();
}

}  // namespace sightline::perfetto
