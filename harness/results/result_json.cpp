#include "harness/results/result_json.hpp"

#include <fmt/format.h>

#include "harness/results/caveats.hpp"
#include "harness/results/digits.hpp"

namespace vclcheck {
namespace {

// Each list of fields serves both directions. Readers need only the fields of the contract.

/// Files of 0.1 may have the library's version only under this key.
constexpr std::string_view kReleasedVersionKey = kDefaultLibrary;

template <typename T, typename Visit>
void target_fields(T& target, Visit visit) {
  visit("id", target.device.id);
  visit("backend", target.device.backend);
  visit("name", target.device.name);
  visit("vendor", target.device.vendor);
  visit("driver", target.device.driver);
  visit("host", target.host);
  visit("card", target.device.card);
  visit("library", target.library);
  visit("library_version", target.version);
  visit("library_setting", target.setting);
  visit("cpu", target.device.is_cpu);
  visit("fp64", target.device.fp64);
  visit("f32_denormals", target.device.f32_denormals);
  visit("memory_bytes", target.device.memory_bytes);
  visit("max_buffer_bytes", target.device.max_buffer_bytes);
  visit("embedded_profile", target.device.embedded_profile);
  visit("f32_rounds_to_nearest", target.device.f32_rounds_to_nearest);
  visit("f32_infinities", target.device.f32_infinities);
  visit("f16_denormals", target.device.f16_denormals);
  visit("f16_rounds_to_nearest", target.device.f16_rounds_to_nearest);
  visit("f16_infinities", target.device.f16_infinities);
  visit("integrated", target.device.integrated);
  visit("unchecked", target.device.unchecked);
}

template <typename A, typename Visit>
void absent_library_fields(A& entry, Visit visit) {
  visit("host", entry.host);
  visit("library", entry.library);
  visit("message", entry.message);
}

template <typename U, typename Visit>
void unusable_fields(U& entry, Visit visit) {
  visit("host", entry.host);
  visit("backend", entry.backend);
  visit("message", entry.message);
}

template <typename R, typename Visit>
void run_fields(R& run, Visit visit) {
  visit("id", run.id);
  visit("host", run.host);
  visit("time", run.time);
  visit("version", run.version);
  visit("seed", run.seed);
  visit("shard", run.shard);
  visit("strict_xpass", run.strict_xpass);
  visit("suite", run.suite);
  visit("had_devices", run.had_devices);
  visit("libraries", run.libraries);
  visit("left_out", run.left_out);
  visit("had_problems", run.had_problems);
  visit("machines", run.machines);
}

template <typename R, typename Visit>
void result_fields(R& result, Visit visit) {
  visit("op", result.op);
  visit("type", result.type);
  visit("rel_error", result.accuracy.rel_error);
  visit("ratio", result.accuracy.ratio);
  visit("limit", result.accuracy.limit);
  visit("reason", result.reason);
  visit("size", result.size);
  visit("seed", result.seed);
  visit("input_hash", result.input_hash);
  visit("seconds", result.seconds);
}

template <typename T, typename Visit>
void time_fields(T& times, Visit visit) {
  visit("runs", times.runs);
  visit("median_seconds", times.median);
  visit("min_seconds", times.least);
  visit("max_seconds", times.most);
  visit("interquartile_seconds", times.interquartile);
  visit("compile_seconds", times.compile);
  visit("upload_seconds", times.upload);
  visit("download_seconds", times.download);
  visit("gflop_per_second", times.gflop_per_second);
  visit("gb_per_second", times.gb_per_second);
}

template <typename S, typename Visit>
void soak_fields(S& totals, Visit visit) {
  visit("shape", totals.shape);
  visit("operations", totals.operations);
  visit("bytes", totals.bytes);
  visit("memory_bytes", totals.memory_bytes);
  visit("used_bytes", totals.used_bytes);
  visit("occupied_bytes", totals.occupied_bytes);
  visit("throughput", totals.throughput);
}

template <typename M, typename Visit>
void mismatch_fields(M& mismatch, Visit visit) {
  visit("seconds", mismatch.seconds);
  visit("block", mismatch.block);
  visit("words", mismatch.words);
  visit("byte", mismatch.byte);
  visit("row", mismatch.row);
  visit("column", mismatch.column);
  visit("actual", mismatch.actual);
  visit("expected", mismatch.expected);
}

struct FieldWriter {
  Json& json;

  template <typename T>
  void operator()(const char* key, const T& value) const {
    json[key] = value;
  }
  void operator()(const char* key, const std::optional<double>& value) const {
    json[key] = value ? Json(*value) : Json();
  }
};

struct FieldReader {
  const Json& json;

  template <typename T>
  void operator()(const char* key, T& value) const {
    if (const auto found = json.find(key); found != json.end() && !found->is_null())
      found->get_to(value);
  }
  void operator()(const char* key, std::optional<double>& value) const {
    if (const auto found = json.find(key); found != json.end() && !found->is_null())
      value = found->get<double>();
  }
};

TestedTarget target_from(const Json& json) {
  TestedTarget target;
  target.version = json.value(std::string(kReleasedVersionKey), "");
  target_fields(target, FieldReader{json});
  target.library = target.library.substr(0, target.library.find('='));
  return target;
}

std::size_t target_of(const Json& json, const Report& report) {
  const auto id = json.at("device").get<std::string>();
  const auto library = json.value("library", std::string(kDefaultLibrary));
  const auto is_meant = [&](const TestedTarget& target) {
    return target.device.id == id &&
           (target.library == library || target.library_option() == library);
  };
  // Merged reports can hold one id several times.
  const auto index = json.value("device_index", report.targets.size());
  if (index < report.targets.size() && is_meant(report.targets[index])) return index;
  const auto found = std::find_if(report.targets.begin(), report.targets.end(), is_meant);
  if (found == report.targets.end())
    throw std::invalid_argument(
        fmt::format("a result names the unlisted device {} with {}", id, library));
  return static_cast<std::size_t>(found - report.targets.begin());
}

void write_digits(const Result& result, Json& json) {
  json["digits"] = nullptr;
  if (!result.accuracy.digits) return;
  const bool exact = *result.accuracy.digits == HUGE_VAL;
  json["digits"] = rounded_digits(exact ? digits_of_type(result.type) : *result.accuracy.digits);
  if (exact) json["exact"] = true;
}

/// What JSON has no number for is written as text.
Json json_of_traits(const Parameters& traits) {
  Json json;
  for (const auto& [name, value] : traits.values) {
    Json& trait = json[name] = text_of(value);
    if (const auto* flag = std::get_if<bool>(&value)) trait = *flag;
    if (const auto* whole = std::get_if<std::int64_t>(&value)) trait = *whole;
    if (const auto* real = std::get_if<double>(&value); real != nullptr && std::isfinite(*real))
      trait = *real;
  }
  return json;
}

Value trait_from(const Json& json) {
  if (json.is_boolean()) return json.get<bool>();
  if (json.is_number_integer()) return json.get<std::int64_t>();
  if (json.is_number()) return json.get<double>();
  if (json == "inf" || json == "-inf") return json == "inf" ? HUGE_VAL : -HUGE_VAL;
  return json.get<std::string>();
}

Json json_of_times(const Times& times) {
  Json json;
  if (times.runs == 0) return json;
  time_fields(times, FieldWriter{json});
  json.erase(times.gflop_per_second ? "gb_per_second" : "gflop_per_second");
  return json;
}

Json json_of_soak(const SoakTotals& totals) {
  Json json;
  soak_fields(totals, FieldWriter{json});
  Json& mismatches = json["mismatches"] = Json::array();
  for (const Mismatch& mismatch : totals.mismatches)
    mismatch_fields(mismatch, FieldWriter{mismatches.emplace_back()});
  return json;
}

SoakTotals soak_from(const Json& json) {
  SoakTotals totals;
  soak_fields(totals, FieldReader{json});
  for (const Json& mismatch : json.at("mismatches"))
    mismatch_fields(totals.mismatches.emplace_back(), FieldReader{mismatch});
  return totals;
}

Json json_of_gap(const Gap& gap) {
  return {{"kind", gap.kind == Gap::Kind::Shards ? "shards" : "results"},
          {"message", gap.message},
          {"runs", gap.runs}};
}

Gap gap_from(const Json& json) {
  return {json.at("kind") == "shards" ? Gap::Kind::Shards : Gap::Kind::Results,
          json.at("message").get<std::string>(), json.at("runs").get<std::vector<std::string>>()};
}

}  // namespace

Json json_of_caveats(const Report& report) {
  Json json{
      {"caveats", Json::array()}, {"cpu_only", only_cpus_ran(report)}, {"unusable", Json::array()}};
  for (const Caveat& caveat : caveats_of(report)) json["caveats"].push_back(caveat.text);
  for (const Unusable& entry : report.unusable)
    unusable_fields(entry, FieldWriter{json["unusable"].emplace_back()});
  json["warnings"] = report.warnings;
  Json& absent = json["absent_libraries"] = Json::array();
  for (const AbsentLibrary& entry : report.absent_libraries)
    absent_library_fields(entry, FieldWriter{absent.emplace_back()});
  return json;
}

Json json_of(const TestedTarget& target) {
  Json json;
  target_fields(target, FieldWriter{json});

  return json;
}

Json json_of_targets(const Report& report) {
  Json json = Json::array();
  for (std::size_t i = 0; i < report.targets.size(); ++i)
    json.emplace_back(json_of(report.targets[i]))["library"] = report.library_label(i);
  return json;
}

Json json_of(const Result& result, const Report& report) {
  Json json;
  json["case"] = result.case_id;
  json["device"] = report.targets.at(result.target).device.id;
  json["library"] = report.library_label(result.target);
  json["device_index"] = result.target;
  json["status"] = name_of(result.status);
  result_fields(result, FieldWriter{json});
  write_digits(result, json);
  json["reproducer"] =
      result.diagnosis.reproducer.empty() ? Json() : Json(result.diagnosis.reproducer);
  if (result.accuracy.rel_error && !std::isfinite(*result.accuracy.rel_error))
    json["not_finite"] = true;
  if (result.not_offered) json["not_offered"] = true;
  if (!result.sanitizer.empty()) json["sanitizer"] = result.sanitizer;
  if (!result.unchecked.empty()) json["unchecked"] = result.unchecked;
  if (result.median_seconds) json["median_seconds"] = *result.median_seconds;
  if (result.runs > 0) json.update({{"runs", result.runs}, {"wrong_runs", result.wrong_runs}});
  if (result.times) json["timing"] = json_of_times(*result.times);
  if (result.soak) json["soak"] = json_of_soak(*result.soak);
  if (!result.traits.values.empty()) json["parameters"] = json_of_traits(result.traits);
  if (result.diagnosis.flaw != Flaw::None)
    json.update({{"flaw", name_of(result.diagnosis.flaw)}, {"check", result.diagnosis.check}});
  if (!result.diagnosis.signal.empty()) json["signal"] = result.diagnosis.signal;
  if (!result.diagnosis.finding.empty()) json["finding"] = result.diagnosis.finding;
  if (!result.diagnosis.command.empty()) json["command"] = result.diagnosis.command;
  if (!result.diagnosis.output.empty()) json["output"] = result.diagnosis.output;
  if (!result.diagnosis.map.tiles.empty()) {
    json["error_map"] = {{"rows", result.diagnosis.map.extent.rows},
                         {"cols", result.diagnosis.map.extent.cols},
                         {"tiles", result.diagnosis.map.tiles}};
  }
  return json;
}

Json json_of(const Change& change) {
  return {{"kind", change.heading()}, {"regression", change.is_regression()},
          {"device", change.device},  {"case", change.case_id},
          {"detail", change.detail},  {"result", change.result ? Json(*change.result) : Json()}};
}

Json json_of(const std::vector<FailureGroup>& groups) {
  Json json = Json::array();
  for (const FailureGroup& group : groups) {
    json.push_back({{"op", group.op},
                    {"heading", group.heading},
                    {"shared", group.shared},
                    {"elsewhere", group.others},
                    {"finding", group.finding},
                    {"results", group.results}});
  }
  return json;
}

Json json_of_frame(const Report& report) {
  Json json{{"format", kResultFormat},
            {"complete", report.complete},
            {"missing", Json::array()},
            {"problems", report.problems}};
  for (const Gap& gap : report.missing()) json["missing"].push_back(json_of_gap(gap));
  json.update(json_of_caveats(report));
  json["groups"] = json_of(failure_groups(report));
  json["result_count"] = report.results.size();
  json["runs"] = Json::array();
  json["devices"] = json_of_targets(report);
  for (const Run& run : report.runs) run_fields(run, FieldWriter{json["runs"].emplace_back()});
  return json;
}

std::string report_json(const Report& report) {
  std::string text = json_text(json_of_frame(report), 1);
  text.resize(text.rfind('\n'));
  text += kResultsOpening;
  for (const Result& result : report.results) {
    text += &result == report.results.data() ? "\n  " : ",\n  ";
    text += json_text(json_of(result, report));
  }
  return text + "\n ]\n}\n";
}

Result result_from(const Json& json, const Report& report) {
  Result result;
  json.at("case").get_to(result.case_id);
  result.target = target_of(json, report);
  const std::optional<Status> status = status_named(json.at("status").get<std::string>());
  if (!status) throw std::invalid_argument("unknown status " + json_text(json.at("status")));
  result.status = *status;
  const FieldReader read{json};
  result_fields(result, read);
  read("reproducer", result.diagnosis.reproducer);
  read("digits", result.accuracy.digits);
  if (json.value("exact", false)) result.accuracy.digits = HUGE_VAL;
  read("not_offered", result.not_offered);
  read("sanitizer", result.sanitizer);
  read("unchecked", result.unchecked);
  read("median_seconds", result.median_seconds);
  read("runs", result.runs);
  read("wrong_runs", result.wrong_runs);
  if (json.contains("timing")) time_fields(result.times.emplace(), FieldReader{json["timing"]});
  if (json.contains("soak")) result.soak = soak_from(json["soak"]);
  if (const auto traits = json.find("parameters"); traits != json.end()) {
    for (const auto& trait : traits->items())
      result.traits.values[trait.key()] = trait_from(trait.value());
  }
  result.diagnosis.flaw = flaw_named(json.value("flaw", ""));
  read("check", result.diagnosis.check);
  read("signal", result.diagnosis.signal);
  read("finding", result.diagnosis.finding);
  read("command", result.diagnosis.command);
  read("output", result.diagnosis.output);
  if (json.value("not_finite", false)) result.accuracy.rel_error = HUGE_VAL;
  if (const auto map = json.find("error_map"); map != json.end()) {
    result.diagnosis.map = {Extent::matrix(map->at("rows"), map->at("cols")), map->at("tiles")};
  }
  return result;
}

Report report_from(const Json& json) {
  if (json.at("format") != kResultFormat) {
    throw std::invalid_argument(fmt::format("it has format {}, and this version reads format {}",
                                            json_text(json.at("format")), kResultFormat));
  }
  Report report;
  const FieldReader read{json};
  read("complete", report.complete);
  read("problems", report.problems);
  read("warnings", report.warnings);
  for (const Json& gap : json.value("missing", Json::array())) report.gaps.push_back(gap_from(gap));
  for (const Json& entry : json.value("unusable", Json::array()))
    unusable_fields(report.unusable.emplace_back(), FieldReader{entry});
  for (const Json& run : json.value("runs", Json::array())) {
    report.runs.emplace_back().had_devices = !json.at("devices").empty();
    run_fields(report.runs.back(), FieldReader{run});
  }
  for (const Json& entry : json.value("absent_libraries", Json::array()))
    absent_library_fields(report.absent_libraries.emplace_back(), FieldReader{entry});
  for (const Json& target : json.at("devices")) report.targets.push_back(target_from(target));
  for (const Json& result : json.at("results"))
    report.results.push_back(result_from(result, report));
  return report;
}

}  // namespace vclcheck
