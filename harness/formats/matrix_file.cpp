#include "harness/formats/matrix_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string.hpp>
#include <deque>
#include <mutex>

#include "harness/base/disk.hpp"
#include "harness/base/errors.hpp"
#include "harness/base/text.hpp"
#include "harness/formats/lines.hpp"
#include "harness/formats/packed.hpp"
#include "reference/cases/ambiguity.hpp"

namespace vclcheck {
namespace {

std::string remedy_for(const std::string& extension) {
  if (extension == ".mat") {
    return "export it with: scipy.io.mmwrite('A.mtx', scipy.io.loadmat('FILE.mat')['A'], "
           "precision=17), or in MATLAB or Octave: dlmwrite('A.csv', full(A), 'precision', 17)";
  }
  if (extension == ".xlsx" || extension == ".xls" || extension == ".ods")
    return "export it with File > Save As > CSV UTF-8";
  constexpr std::array<std::string_view, 7> kArchives{".zip", ".tar", ".tgz", ".gz",
                                                      ".bz2", ".xz",  ".zst"};
  return contains(kArchives, extension) ? "unpack it first"
                                        : "if it holds rows of numbers, rename it to .txt";
}

/// Such as .rsa: real, symmetric and assembled.
bool is_harwell_boeing(const std::string& extension) {
  return extension == ".hb" || extension == ".rb" ||
         (extension.size() == 4 && boost::is_any_of("rcpi")(extension[1]) &&
          boost::is_any_of("suhzr")(extension[2]) && extension[3] == 'a');
}

std::string gauged_content(const fs::path& path, bool is_packed, Gauge&& gauge) {
  std::error_code unreadable;
  if (const std::uintmax_t size = fs::file_size(path, unreadable); !unreadable) Gauge::admit(size);
  std::string bytes = read_file(path, kMaxMatrixFileBytes);
  if (is_packed) return gunzipped(bytes, gauge);
  constexpr std::size_t kPiece = std::size_t{1} << 20U;
  for (std::size_t at = 0; at < bytes.size(); at += kPiece)
    gauge.take(std::string_view(bytes).substr(at, kPiece));
  return bytes;
}

Operand parse_file(const MatrixFile& file) {
  const auto extension_of = [](const fs::path& name) {
    return boost::to_lower_copy(name.extension().string());
  };
  const bool is_packed = extension_of(file.path) == ".gz";
  const std::string extension = extension_of(is_packed ? file.path.stem() : file.path);
  const auto text = [&] { return gauged_content(file.path, is_packed, TextGauge()); };
  constexpr std::array<std::string_view, 10> kTexts{".csv", ".txt", ".tsv", ".dat", ".data",
                                                    ".tab", ".asc", ".out", ".prn", ""};
  if (extension == ".mtx" || extension == ".mm") return parse_matrix_market(text());
  if (extension == ".npy") return parse_npy(gauged_content(file.path, is_packed, NpyGauge()));
  if (extension == ".npz")
    return parse_npz(gauged_content(file.path, is_packed, Gauge()), file.keys);
  if (is_harwell_boeing(extension)) return parse_harwell_boeing(text());
  if (contains(kTexts, extension)) return parse_text(text(), file.keys);
  throw FormatError(
      0, "is not .mtx, .npy, .npz, .csv, .txt, .dat or Harwell-Boeing; " + remedy_for(extension));
}

InputError located(const FormatError& error, const fs::path& path) {
  const std::string how = error.setting.empty() ? "" : " (" + how_to_set(path, error.setting) + ")";
  return {path, error.line, error.what() + how};
}

/// The files that were used last, so that the points of a sweep share one reading.
class RecentFiles {
 public:
  /// Throws FormatError.
  std::shared_ptr<const Operand> get(const MatrixFile& file) try {
    const std::lock_guard lock(mutex_);
    std::error_code ignored;
    const fs::file_time_type time = fs::last_write_time(file.path, ignored);
    for (const Entry& entry : entries_) {
      if (entry.file.path == file.path && entry.file.keys == file.keys && entry.time == time)
        return entry.operand;
    }
    constexpr std::size_t kFilesOfOneCase = 4;
    if (entries_.size() == kFilesOfOneCase) entries_.pop_front();
    entries_.push_back({file, time, std::make_shared<const Operand>(parse_file(file))});
    return entries_.back().operand;
  } catch (const std::bad_alloc&) {
    throw FormatError(0, "is too large for the memory of this process");
  }

 private:
  struct Entry {
    MatrixFile file;
    fs::file_time_type time;
    std::shared_ptr<const Operand> operand;
  };
  std::mutex mutex_;
  std::deque<Entry> entries_;
};

/// Throws FormatError, also for a doubt.
Literal single_reading(const MatrixFile& file) {
  static RecentFiles recent;
  const std::shared_ptr<const Operand> first = recent.get(file);
  const Extent extent = first->extent();
  const auto load = [file, extent] {
    try {
      std::shared_ptr<const Operand> operand = recent.get(file);
      if (operand->extent().text() == extent.text()) return operand;
      throw FormatError(0, "changed its size during the run");
    } catch (const FormatError& error) {
      throw located(error, file.path);
    }
  };
  return {extent, load, file.path.string(), first->leading, first->digits.has_value()};
}

/// As a symmetric matrix is, by rows and by columns.
bool is_same_reading(const Literal& a, const Literal& b) {
  return a.load && b.load && a.extent.text() == b.extent.text() &&
         a.load()->values.bytes == b.load()->values.bytes;
}

void add_new_readings(const std::vector<Literal>& some, std::vector<Literal>& all) {
  for (const Literal& reading : some) {
    if (std::none_of(all.begin(), all.end(),
                     [&](const Literal& other) { return is_same_reading(reading, other); }))
      all.push_back(reading);
  }
}

/// One reading may raise a further doubt. Throws FormatError.
Ambiguity readings_of(const MatrixFile& file) try {
  return {{single_reading(file)}, true, ""};
} catch (const Doubt& doubt) {
  Ambiguity all{{}, doubt.lean == Doubt::Lean::ToFirst, located(doubt, file.path).what()};
  for (const FileKeys& keys : doubt.readings) {
    Ambiguity some;
    try {
      some = readings_of({file.path, keys});
    } catch (const FormatError&) {
      if (doubt.lean != Doubt::Lean::ToFirst)
        throw FormatError(doubt.line, doubt.what(), doubt.setting);
      if (all.readings.empty()) throw;
    }
    if (all.readings.empty() && all.first_is_usual && !some.first_is_usual) {
      all.first_is_usual = false;
      all.question = some.question;
    }
    add_new_readings(some.readings, all.readings);
  }
  if (doubt.lean == Doubt::Lean::OnlyAsVector)
    all.readings.push_back(
        {Extent::matrix(all.readings[0].extent.rows, 2), {}, file.path.string()});
  return all;
}

}  // namespace

Operand parse_text(std::string_view content, const FileKeys& keys) {
  if (boost::istarts_with(trimmed(Lines(content).next().value_or("")), "%%MatrixMarket"))
    return parse_matrix_market(content);
  std::optional<Operand> known = parse_octave(content, keys);
  if (!known) known = parse_printed(content, keys);
  return known ? std::move(*known) : parse_table(content, keys);
}

std::size_t chosen_array(const std::vector<std::string>& names, const FileKeys& keys) {
  if (names.empty()) throw FormatError(0, "holds no array");
  if (names.size() == 1 && keys.array.empty()) return 0;
  const auto found = std::find(names.begin(), names.end(), keys.array);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  const auto shown = names.begin() + std::min<std::ptrdiff_t>(names.end() - names.begin(), 20);
  throw FormatError(0,
                    fmt::format("holds the arrays {}; choose one of them with the key array",
                                fmt::join(names.begin(), shown, ", ")),
                    fmt::format("array = \"{}\"", names.front()));
}

Literal literal_from_file(const MatrixFile& file) try {
  Ambiguity all = readings_of(file);
  Literal literal = all.readings.front();
  if (all.readings.size() > 1)
    literal.ambiguity = std::make_shared<const Ambiguity>(std::move(all));
  return literal;
} catch (const FormatError& error) {
  throw located(error, file.path);
}

}  // namespace vclcheck
