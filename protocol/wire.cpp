#include "protocol/wire.hpp"

#include <algorithm>
#include <type_traits>

#include "protocol/link.hpp"
#include "protocol/version.hpp"

namespace vclcheck {
namespace {

// Every value travels with its lowest byte first: flags and choices in one byte, integers and reals
// in eight, whatever their width on the sender.
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);

/// A message starts with "VCLCHK" and two digits of its version, and then its length.
constexpr std::uint64_t kFamily = 0x4b48'434c'4356;
constexpr std::uint64_t kMagic = kFamily | std::uint64_t{'0' + kProtocolVersion / 10} << 48U |
                                 std::uint64_t{'0' + kProtocolVersion % 10} << 56U;
constexpr std::uint64_t kStepMagic = 0x5045'5453'434c'4356;  // "VCLCSTEP"

template <typename Message>
constexpr std::uint64_t kMagicOf = std::is_same_v<Message, Step> ? kStepMagic : kMagic;

template <typename Archive, typename Record>
void step_fields(Archive& io, Record& r) {
  using T = std::remove_const_t<Record>;
  if constexpr (std::is_same_v<T, Step>) {
    io(r.kind, r.buffers, r.program, r.kernel, r.is_made_with_all, r.arguments, r.offset, r.global,
       r.local, r.at, r.from, r.size, r.data);
  } else if constexpr (std::is_same_v<T, StepArgument>) {
    io(r.kind, r.value, r.number);
  } else if constexpr (std::is_same_v<T, BufferState>) {
    io(r.id, r.bytes);
  } else if constexpr (std::is_same_v<T, ProgramSource>) {
    io(r.text, r.options, r.folder);
  } else if constexpr (std::is_same_v<T, StepEnd>) {
    io(r.status, r.buffers, r.data, r.refusal, r.declarations, r.stray_write);
  } else {
    static_assert(std::is_same_v<T, Ruling>);
    io(r.end);
  }
}

template <typename Archive, typename Record>
void own_code_fields(Archive& io, Record& r) {
  using T = std::remove_const_t<Record>;
  if constexpr (std::is_same_v<T, KernelRun>) {
    io(r.folder, r.source_name, r.source, r.options, r.launches, r.scratch, r.leads);
  } else if constexpr (std::is_same_v<T, KernelLaunch>) {
    io(r.entry, r.arguments, r.global, r.local);
  } else if constexpr (std::is_base_of_v<KernelValue, T>) {
    io(r.kind, r.name, r.type, r.role, r.number, r.number_type, r.is_forced, r.local_bytes);
    if constexpr (std::is_same_v<T, KernelArgument>) io(r.fields);
  } else if constexpr (std::is_same_v<T, LeadingZeros>) {
    io(r.role, r.bytes);
  } else if constexpr (std::is_same_v<T, ProgramRun>) {
    io(r.folder, r.command, r.inputs, r.outputs, r.stays_alive);
  } else if constexpr (std::is_same_v<T, ProgramOutput>) {
    io(r.name, r.role, r.type, r.rows, r.cols);
  } else if constexpr (std::is_same_v<T, File>) {
    io(r.name, r.content);
  } else {
    step_fields(io, r);
  }
}

/// Lists each record's fields once, for both directions.
template <typename Archive, typename Record>
void fields(Archive& io, Record& r) {
  using T = std::remove_const_t<Record>;
  if constexpr (std::is_same_v<T, DeviceInfo>) {
    io(r.id, r.backend, r.name, r.vendor, r.driver, r.card, r.is_cpu, r.fp64, r.f32_denormals,
       r.memory_bytes, r.max_buffer_bytes, r.embedded_profile, r.f32_rounds_to_nearest,
       r.f32_infinities, r.unchecked, r.int64, r.f16_denormals, r.f16_rounds_to_nearest,
       r.f16_infinities, r.integrated);
  } else if constexpr (std::is_same_v<T, Inventory>) {
    io(r.devices, r.note, r.troubles, r.library, r.missing);
  } else if constexpr (std::is_same_v<T, Trouble>) {
    io(r.kind, r.names, r.message);
  } else if constexpr (std::is_same_v<T, Library>) {
    io(r.name, r.setting, r.version, r.habits, r.offers, r.takes_callers, r.takes_threads);
  } else if constexpr (std::is_same_v<T, Habits>) {
    io(r.pivots, r.accumulates_in_f32, r.accumulator_truncates, r.spectral_threshold,
       r.bisection_threshold, r.keeps_other_half, r.transposes_by_scaling, r.fp8_accumulator_bits,
       r.fp8_accumulator_terms, r.finds_first_of_ties);
  } else if constexpr (std::is_same_v<T, Offer>) {
    io(r.op, r.types, r.conditions, r.layout, r.obstacle, r.order_varies, r.copies_operands);
  } else if constexpr (std::is_same_v<T, Condition>) {
    io(r.parameter, r.values, r.least, r.most, r.multiple_of);
  } else if constexpr (std::is_same_v<T, LayoutRules>) {
    io(r.padding, r.strided_matrices, r.column_major, r.backward_vectors, r.fences, r.spreads);
  } else if constexpr (std::is_same_v<T, Axis>) {
    io(r.size, r.start, r.stride, r.parent, r.padded);
  } else if constexpr (std::is_same_v<T, Placement>) {
    io(r.rows, r.cols, r.is_matrix, r.row_major, r.view, r.backward, r.fenced, r.batch, r.spread);
  } else if constexpr (std::is_same_v<T, Buffer>) {
    io(r.name, r.type, r.placement, r.bytes);
  } else if constexpr (std::is_same_v<T, Request>) {
    io(r.call.op, r.call.type, r.call.parameters, r.buffers, r.timed_runs, r.kernel, r.program);
  } else if constexpr (std::is_same_v<T, Snapshot>) {
    io(r.name, r.before, r.after);
  } else if constexpr (std::is_same_v<T, Timing>) {
    io(r.upload_seconds, r.first_run_seconds, r.download_seconds, r.run_seconds);
  } else if constexpr (std::is_same_v<T, Response>) {
    io(r.outcome, r.message, r.buffers, r.snapshots, r.timing, r.files, r.signal, r.other_answers);
  } else if constexpr (std::is_same_v<T, Greeting>) {
    io(r.workers, r.free_memory);
  } else if constexpr (std::is_same_v<T, Order>) {
    io(r.arguments, r.tool, r.preload, r.needs_scratch, r.files, r.folder);
  } else {
    own_code_fields(io, r);
  }
}

template <typename T>
constexpr bool kIsSequence = std::is_same_v<T, std::string>;
template <typename T>
constexpr bool kIsSequence<std::vector<T>> = true;

/// Items that need no checking, and so travel in one piece.
template <typename T>
constexpr bool kIsPlain =
    std::is_same_v<T, char> || std::is_same_v<T, std::byte> || std::is_same_v<T, double>;

template <typename T>
constexpr bool kIsInteger = std::is_integral_v<T> && sizeof(T) > 1;
template <typename T>
using OnTheWire = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;

constexpr std::uint64_t kMaxStepBytes = std::uint64_t{2} << 30U;
constexpr std::size_t kLargeField = 16384;

class Encoder {
 public:
  /// Without a stream it only counts.
  explicit Encoder(Stream* stream) : stream_(stream) {}
  [[nodiscard]] std::uint64_t size() const { return size_; }

  template <typename... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }

  void flush() {
    stream_->write(pending_.data(), pending_.size());
    pending_.clear();
  }

 private:
  template <typename T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }

  void put(const Buffer& buffer) {
    if (!buffer.source) return fields(*this, buffer);
    (*this)(buffer.name, buffer.type, buffer.placement, std::uint64_t{buffer.size()});
    raw(stream_ != nullptr ? buffer.content()->data() : nullptr, buffer.size());
  }

  // Small fields are gathered, to save system calls; large ones are not copied.
  void raw(const void* data, std::size_t size) {
    size_ += size;
    if (stream_ == nullptr) return;
    if (size > kLargeField) {
      flush();
      stream_->write(data, size);
    } else {
      const auto* bytes = static_cast<const std::byte*>(data);
      pending_.insert(pending_.end(), bytes, bytes + size);
    }
  }

  template <typename T>
  void put(const T& value) {
    if constexpr (kIsInteger<T>) {
      const OnTheWire<T> wide = value;
      raw(&wide, sizeof wide);
    } else if constexpr (std::is_scalar_v<T>) {
      static_assert(sizeof value == 1 || std::is_same_v<T, double>);
      raw(&value, sizeof value);
    } else if constexpr (kIsSequence<T>) {
      put(std::uint64_t{value.size()});
      if constexpr (kIsPlain<typename T::value_type>) {
        raw(value.data(), value.size() * sizeof(typename T::value_type));
      } else {
        for (const auto& item : value) put(item);
      }
    } else if constexpr (std::is_same_v<T, Parameters>) {
      put(std::uint64_t{value.values.size()});
      for (const auto& [name, setting] : value.values) (*this)(name, setting);
    } else if constexpr (std::is_same_v<T, Value>) {
      put(static_cast<std::uint8_t>(value.index()));
      std::visit(*this, value);
    } else if constexpr (std::is_same_v<T, Scalar>) {
      (*this)(value.real(), value.imag());
    } else {
      fields(*this, value);
    }
  }

  Stream* stream_;
  Bytes pending_;
  std::uint64_t size_ = 0;
};

class Decoder {
 public:
  Decoder(Stream& stream, std::uint64_t size) : stream_(stream), left_(size) {}
  [[nodiscard]] bool finished() const { return left_ == 0; }

  template <typename... T>
  void operator()(T&... values) {
    (get(values), ...);
  }

 private:
  void raw(void* data, std::size_t size) {
    if (size > left_) throw ProtocolError("a field runs past the end of its message");
    const std::size_t at_hand = std::min(size, ahead_.size() - used_);
    auto* const rest = std::copy_n(ahead_.data() + used_, at_hand, static_cast<std::byte*>(data));
    used_ += at_hand;
    left_ -= size;
    if (at_hand == size) return;
    // Small fields arrive together, to save system calls; large ones are not copied.
    const std::size_t lacking = size - at_hand;
    if (lacking > kLargeField) return stream_.read(rest, lacking);
    ahead_.resize(std::min<std::uint64_t>(left_ + lacking, kLargeField));
    stream_.read(ahead_.data(), ahead_.size());
    std::copy_n(ahead_.data(), lacking, rest);
    used_ = lacking;
  }

  template <typename T>
  T next() {
    T value{};
    get(value);
    return value;
  }

  template <typename T>
  void choice(T& value, T last) {
    const auto code = next<std::uint8_t>();
    if (code > static_cast<std::uint8_t>(last)) throw ProtocolError("an unknown code");
    value = static_cast<T>(code);
  }

  void get(bool& value) { choice(value, true); }
  void get(ScalarType& value) { choice(value, ScalarType::I8); }
  void get(View& value) { choice(value, View::Corner); }
  void get(Outcome& value) { choice(value, Outcome::Refused); }
  void get(Trouble::Kind& value) { choice(value, Trouble::Kind::NoHardwareForMesa); }
  void get(KernelValue::Kind& value) { choice(value, KernelValue::Kind::Struct); }
  void get(StepArgument::Kind& value) { choice(value, StepArgument::Kind::Local); }
  void get(Step::Kind& value) { choice(value, Step::Kind::Copy); }

  template <typename T>
  void get(std::optional<T>& value) {
    if (next<bool>()) get(value.emplace());
  }

  void get(Scalar& value) { value = {next<double>(), next<double>()}; }

  void get(Value& value) {
    const std::array<Value, 5> alternatives{false, std::int64_t{}, 0.0, std::string{}, Scalar{}};
    std::uint8_t index = 0;
    choice<std::uint8_t>(index, alternatives.size() - 1);
    value = alternatives.at(index);
    std::visit(*this, value);
  }

  void get(Parameters& parameters) {
    for (auto count = next<std::uint64_t>(); count > 0; --count) {
      get(parameters.values[next<std::string>()]);
    }
  }

  void get(Condition& condition) {
    fields(*this, condition);
    if (condition.multiple_of < 1) throw ProtocolError("an impossible condition");
  }

  void get(Buffer& buffer) {
    fields(*this, buffer);
    const Placement& place = buffer.placement;
    const std::size_t stored = buffer.bytes.size() / size_of(buffer.type);
    const bool batch_fits =
        place.batch > 0 && place.batch <= kLongest && place.padded_count() <= stored / place.batch;
    if (!fits(place.rows) || !fits(place.cols) || !batch_fits || stored != place.stored_count() ||
        buffer.bytes.size() % size_of(buffer.type) != 0) {
      throw ProtocolError("an operand does not fit its buffer");
    }
  }

  static constexpr std::size_t kLongest = std::size_t{1} << 31U;  // Products cannot wrap around.

  static bool fits(const Axis& axis) {
    return std::max({axis.size, axis.start, axis.stride, axis.padded}) <= kLongest &&
           axis.parent <= axis.padded &&
           (axis.size == 0 || axis.position(axis.size - 1) < axis.parent);
  }

  template <typename T>
  void get(T& value) {
    if constexpr (kIsInteger<T>) {
      OnTheWire<T> wide = 0;
      raw(&wide, sizeof wide);
      value = static_cast<T>(wide);
      if (value != wide) throw ProtocolError("a number is out of range");
    } else if constexpr (std::is_arithmetic_v<T>) {
      raw(&value, sizeof value);
    } else if constexpr (kIsSequence<T>) {
      using Item = typename T::value_type;
      const auto count = next<std::uint64_t>();
      if constexpr (kIsPlain<Item>) {
        if (count > left_ / sizeof(Item)) throw ProtocolError("a list is longer than its message");
        // Memory is touched only as the items arrive.
        constexpr std::size_t kPiece = std::size_t{1} << 20U;
        value.clear();
        value.reserve(count);
        for (std::size_t done = 0; done < count; done = value.size()) {
          value.resize(std::min<std::size_t>(count, done + kPiece));
          raw(&value[done], (value.size() - done) * sizeof(Item));
        }
      } else {
        while (value.size() < count) value.push_back(next<Item>());
      }
    } else {
      fields(*this, value);
    }
  }

  Stream& stream_;
  std::uint64_t left_;
  Bytes ahead_;  ///< Never reaches past the end of the message.
  std::size_t used_ = 0;
};

struct Header {
  std::uint64_t magic;
  std::uint64_t size;
};

Header header_in(Stream& stream) {
  Header header{};
  stream.read(&header, sizeof header);
  return header;
}

[[noreturn]] void refuse_magic(std::uint64_t magic) {
  const auto digit = [&](unsigned byte) { return (magic >> 8 * byte & 0xFFU) - '0'; };
  if (magic % (std::uint64_t{1} << 48U) != kFamily || digit(6) > 9 || digit(7) > 9)
    throw ProtocolError("not a message of vclcheck");
  refuse_version(static_cast<unsigned>(10 * digit(6) + digit(7)));
}

template <typename Message>
Message body_after(const Header& header, Stream& stream, std::uint64_t max_bytes) {
  if (header.magic != kMagicOf<Message>) refuse_magic(header.magic);
  if (header.size > max_bytes) throw ProtocolError("a message is too large");
  Decoder decoder(stream, header.size);
  Message message;
  decoder(message);
  if (!decoder.finished()) throw ProtocolError("a message is longer than its fields");

  return message;
}

}  // namespace

void MemoryStream::read(void* data, std::size_t size) {
  if (size > bytes_.size() - position_) throw EndOfStream();
  std::copy_n(bytes_.data() + position_, size, static_cast<std::byte*>(data));
  position_ += size;
}

void MemoryStream::write(const void* data, std::size_t size) {
  const auto* bytes = static_cast<const std::byte*>(data);
  bytes_.insert(bytes_.end(), bytes, bytes + size);
}

template <typename Message>
void send(Stream& stream, const Message& message) {
  Encoder counter(nullptr);
  counter(message);
  Encoder encoder(&stream);
  encoder(kMagicOf<Message>, counter.size(), message);
  encoder.flush();
}

template <typename Message>
Message receive(Stream& stream, std::uint64_t max_bytes) {
  return body_after<Message>(header_in(stream), stream, max_bytes);
}

template <typename Message>
std::variant<Message, Step> receive_or_step(Stream& stream, std::uint64_t max_bytes) {
  const Header header = header_in(stream);
  if (header.magic == kStepMagic)
    return body_after<Step>(header, stream, std::max(max_bytes, kMaxStepBytes));
  return body_after<Message>(header, stream, max_bytes);
}

template void send(Stream&, const Step&);
template void send(Stream&, const StepEnd&);
template void send(Stream&, const Ruling&);
template Step receive(Stream&, std::uint64_t);
template StepEnd receive(Stream&, std::uint64_t);
template Ruling receive(Stream&, std::uint64_t);
template std::variant<Inventory, Step> receive_or_step(Stream&, std::uint64_t);
template std::variant<Response, Step> receive_or_step(Stream&, std::uint64_t);
template void send(Stream&, const Greeting&);
template void send(Stream&, const Order&);
template Greeting receive(Stream&, std::uint64_t);
template Order receive(Stream&, std::uint64_t);
template void send(Stream&, const Inventory&);
template void send(Stream&, const Request&);
template void send(Stream&, const Response&);
template Inventory receive(Stream&, std::uint64_t);
template Request receive(Stream&, std::uint64_t);
template Response receive(Stream&, std::uint64_t);

}  // namespace vclcheck
