#include "harness/matrices/matrix_file.hpp"

#include <boost/algorithm/string.hpp>
#include <deque>
#include <mutex>

#include "harness/support/disk.hpp"
#include "harness/support/errors.hpp"

namespace vclcheck {
namespace {

constexpr std::uintmax_t kMaxFileBytes = std::uintmax_t{1} << 32U;

std::string remedy_for(const std::string& extension) {
  if (extension == ".mat") {
    return "export it with: numpy.save('A.npy', scipy.io.loadmat('FILE.mat')['A']), or in MATLAB: "
           "writematrix(full(A), 'A.csv')";
  }
  if (extension == ".xlsx" || extension == ".xls" || extension == ".ods") {
    return "export it with File > Save As > CSV UTF-8, or: numpy.save('A.npy', "
           "pandas.read_excel('FILE.xlsx', header=None).to_numpy())";
  }
  if (extension == ".npz") {
    return "export one array with: numpy.save('A.npy', numpy.load('FILE.npz')['A']), or if it is "
           "sparse: scipy.io.mmwrite('A.mtx', scipy.sparse.load_npz('FILE.npz'))";
  }
  return extension == ".gz" || extension == ".zip" ? "unpack it first" : "rename or export it";
}

/// The files that were used last, so that the points of a sweep share one reading.
class RecentFiles {
 public:
  std::shared_ptr<const Operand> get(const fs::path& path) {
    const std::lock_guard lock(mutex_);
    std::error_code ignored;
    const fs::file_time_type time = fs::last_write_time(path, ignored);
    for (const Entry& entry : entries_) {
      if (entry.path == path && entry.time == time) return entry.operand;
    }
    constexpr std::size_t kFilesOfOneCase = 4;
    if (entries_.size() == kFilesOfOneCase) entries_.pop_front();
    entries_.push_back({path, time, std::make_shared<const Operand>(read_matrix_file(path))});
    return entries_.back().operand;
  }

 private:
  struct Entry {
    fs::path path;
    fs::file_time_type time;
    std::shared_ptr<const Operand> operand;
  };
  std::mutex mutex_;
  std::deque<Entry> entries_;
};

}  // namespace

Operand read_matrix_file(const fs::path& path) {
  const std::string extension = boost::to_lower_copy(path.extension().string());
  const auto content = [&] { return read_file(path, kMaxFileBytes); };
  try {
    if (extension == ".mtx") return parse_matrix_market(content());
    if (extension == ".npy") return parse_npy(content());
    if (extension == ".csv" || extension == ".txt" || extension == ".tsv") {
      return parse_table(content());
    }
  } catch (const FormatError& error) {
    throw InputError(path, error.line, error.what());
  }
  throw InputError(path, 0, "is not .mtx, .npy, .csv or .txt; " + remedy_for(extension));
}

Literal literal_from_file(const fs::path& path) {
  static RecentFiles recent;
  const Extent extent = recent.get(path)->extent();
  const auto load = [path, extent] {
    std::shared_ptr<const Operand> operand = recent.get(path);
    if (operand->extent().text() != extent.text()) {
      throw InputError(path, 0, "changed its size during the run");
    }
    return operand;
  };
  return {extent, load, path.string()};
}

}  // namespace vclcheck
