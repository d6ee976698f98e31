// Who is to blame for a failure on OpenCL.

#include <fmt/format.h>

#include "harness/tools/explain/excerpts.hpp"
#include "harness/tools/explain/kernel_source.hpp"
#include "harness/tools/explain/races.hpp"

namespace vclcheck {
namespace {

/// The platform's name, without its version.
std::string makers_of(const DeviceInfo& device) {
  return device.driver.substr(0, device.driver.find_first_of("0123456789"));
}

std::size_t twins_before(const DeviceInfo& own, const std::vector<DeviceInfo>& devices) {
  const auto place = std::find_if(devices.begin(), devices.end(),
                                  [&](const DeviceInfo& device) { return device.id == own.id; });
  return static_cast<std::size_t>(std::count_if(devices.begin(), place, [&](auto& device) {
    return device.name == own.name && device.driver == own.driver;
  }));
}

class OpenclInquest {
 public:
  OpenclInquest(const Inquiry& inquiry, const std::vector<DeviceInfo>& devices)
      : inquiry_(inquiry),
        suspect_(Replayer::Role::Suspect, inquiry.target.device, inquiry.timeout, &inquiry.target),
        oclgrind_(Replayer::Role::Oclgrind, {}, inquiry.timeout),
        simulator_(Replayer::Role::Simulator, {}, inquiry.timeout),
        has_oclgrind_(oclgrind_.is_there() && simulator_.is_there()),
        witnesses_(witnesses_among(devices, inquiry)) {
    found_.host = inquiry.target.host;
    found_.twins_before = twins_before(inquiry.target.device, devices);
  }

  Explanation run() && {
    if (record() && !explain_transfer() && !explain_build()) explain_launches();
    if (found_.blame == Blame::Library && !found_.excerpt) {
      found_.excerpt = excerpt_of_all(recording_, inquiry_.trial(), suspect_, found_.kernel);
      if (!found_.excerpt)
        found_.note("There is no repro.c: the failure is not computed on the device alone.");
    }
    return std::move(found_);
  }

 private:
  bool record() {
    constexpr int kMostTries = 10;
    int tries = 1;
    recording_ = record_steps(inquiry_);
    if (!is_red(recording_.attempt.status) && !hear(suspect_, inquiry_).kernel.empty()) {
      found_.note("The case itself may pass, but between guards one of its launches breaks down.");
      return true;
    }
    for (; !is_red(recording_.attempt.status) && tries < kMostTries; ++tries)
      recording_ = record_steps(inquiry_);
    if (!is_red(recording_.attempt.status)) {
      found_.note(fmt::format("It passed {} times when each OpenCL call was waited for.", tries));
      if (!blame_any_kernel_fault())
        leave_open(
            "A case that fails more often would settle it. Look at the order of the calls, too.");
      return false;
    }
    found_.note(
        fmt::format("It fails under the recorder too, with {} OpenCL calls, {} of them launches.{}",
                    recording_.steps.size(), recording_.launches().size(),
                    recording_.is_whole ? "" : " Later ones were too large to keep."));
    return true;
  }

  bool explain_transfer() {
    for (const auto& [step, end] : recording_.steps) {
      if (step.kind == Step::Kind::Build || step.kind == Step::Kind::Launch || !end) continue;
      const std::optional<Discrepancy> fault = transfer_discrepancy(step, *end);
      if (!fault) continue;
      found_.excerpt = {{step}, *fault};
      found_.conclude(Blame::Driver, fmt::format("A transfer is wrong: {}.", fault->text));
      return true;
    }
    found_.note("Every transfer moved the right bytes.");
    return false;
  }

  bool explain_build() {
    if (recording_.steps.empty() || recording_.steps.back().step.kind != Step::Kind::Build)
      return false;
    const Step& build = recording_.steps.back().step;
    if (recording_.effect_of(recording_.steps.back()).is_orderly()) return false;
    const Effect alone = suspect_.replay(build);
    if (alone.is_orderly()) return false;
    found_.note("A program does not build: " + alone.mishap());
    found_.excerpt = {{build}, {alone.status, alone.mishap()}};
    found_.excerpt->steps[0].program.text = self_contained(build.program);
    bool is_built = false;
    bool is_refused = false;
    const auto ask = [&](Replayer& witness) {
      const bool builds = witness.replay(build).is_orderly();
      if (!builds && lacks_a_type(witness)) return;
      found_.note(
          fmt::format("It {} on {}.", builds ? "builds" : "does not build", witness.name()));
      is_built = is_built || builds;
      is_refused = is_refused || (!builds && is_independent(witness));
    };
    std::for_each(witnesses_.begin(), witnesses_.end(), ask);
    if (has_oclgrind_) ask(oclgrind_);
    if (is_built && alone.status == Status::Crash) {
      found_.conclude(Blame::Driver, "A compiler may refuse a program, but must not crash.");
    } else if (is_refused && !is_built) {
      found_.conclude(Blame::Library, "Independent compilers refuse it.");
    } else {
      leave_open("Holding the compiler's log against the specification would settle it.");
    }
    return true;
  }

  [[nodiscard]] bool is_independent(const Replayer& witness) const {
    return makers_of(witness.device()) != makers_of(inquiry_.target.device);
  }

  void note_silence(const Replayer& witness, const std::string& why) {
    found_.note(fmt::format("There is no word from {}: {}.", witness.name(), why));
  }

  bool lacks_a_type(const Replayer& witness) {
    const std::optional<std::string> type = type_lacked_by(witness, inquiry_, recording_);
    if (type) note_silence(witness, "it has no " + *type);
    return type.has_value();
  }

  void take_testimony(Replayer& witness) {
    const Testimony said = hear(witness, inquiry_);
    if (said.kind == Testimony::Kind::Right) {
      found_.note(fmt::format("The case passes with the same launches on {}.", witness.name()));
      if (right_ == nullptr) right_ = &witness;
      return;
    }
    if (lacks_a_type(witness)) return;
    if (said.kind == Testimony::Kind::Unable) return note_silence(witness, said.detail);
    if (witness.role() == Replayer::Role::Witness && said.kernel.empty() &&
        is_excused_by_its_arithmetic(witness, inquiry_)) {
      return note_silence(witness, "its arithmetic may be coarser than this case allows");
    }
    found_.note(fmt::format("It fails on {} too: {}.", witness.name(), said.detail));
    is_wrong_elsewhere_ = is_wrong_elsewhere_ || is_independent(witness);
    if (!said.kernel.empty()) breaking_kernel_ = said.kernel;
  }

  void explain_launches() {
    if (recording_.launches().empty()) return explain_without_witness();
    for (Replayer& witness : witnesses_) take_testimony(witness);
    if (right_ == nullptr && has_oclgrind_) take_testimony(simulator_);
    if (right_ == nullptr) {
      if (!blame_any_kernel_fault()) explain_without_witness();
      return;
    }
    std::optional<Culprit> culprit = find_culprit(recording_, suspect_, *right_, inquiry_);
    if (culprit) return explain_culprit(*culprit);
    found_.note("No launch differs from the witness's in a way that makes the case fail.");
    if (!blame_any_kernel_fault())
      leave_open("Running the worker's replay under a debugger or Valgrind would settle it.");
  }

  void explain_without_witness() {
    std::set<std::string> kernels;
    for (const RecordedStep* launch : recording_.launches()) kernels.insert(launch->step.kernel);
    found_.kernel = kernels.size() == 1 ? *kernels.begin() : breaking_kernel_;
    if (!is_wrong_elsewhere_ && !fails_on_the_host())
      return leave_open(
          "Another maker's OpenCL driver, or Oclgrind, would settle it as a witness.");
    found_.conclude(Blame::Library,
                    "It is wrong on independent drivers, and no witness gets it right.");
  }

  bool fails_on_the_host() {
    const std::optional<BoundTarget> host = host_target(inquiry_.target, inquiry_.timeout);
    const Attempt attempt = host ? attempt_on(inquiry_, *host) : Attempt();
    if (attempt.status != inquiry_.symptom()) return false;
    found_.note(fmt::format("It fails on the host too, without OpenCL: {}.", attempt.reason));
    return true;
  }

  void explain_culprit(Culprit& culprit) {
    const Step& step = culprit.recorded->step;
    const std::vector<const RecordedStep*> launches = recording_.launches();
    found_.kernel = step.kernel;
    found_.note(fmt::format(
        "Launch {} of {}, of the kernel {}, goes wrong from the same start: {}.",
        std::find(launches.begin(), launches.end(), culprit.recorded) - launches.begin() + 1,
        launches.size(), step.kernel, culprit.fault.text));
    if (culprit.is_confirmed && !culprit.fault.wrong.empty())
      found_.note(
          "The case fails with only this kernel on the device, and all others on the witness.");
    found_.note(culprit.shows_alone ? "The launch goes wrong without the library too."
                                    : "Without the library, that launch was right.");
    const Effect simulated = has_oclgrind_ ? oclgrind_.replay(step) : Effect{Status::Skip};
    const std::optional<Complaint> complaint = oclgrind_complaint(simulated.printed);
    if (complaint) return weigh_complaint(culprit, *complaint, simulated);
    const bool is_disputed = simulated.is_orderly() && !keep_undisputed(culprit, simulated);
    if (!culprit.shows_alone && blame_any_kernel_fault(culprit.recorded)) return;
    found_.excerpt = excerpt_of(culprit, suspect_, type());
    if (simulated.is_orderly())
      found_.note(oclgrind_.name() + " finds no invalid access and no race in that launch.");
    weigh_witnesses(culprit, simulated, is_disputed);
  }

  void weigh_complaint(Culprit& culprit, const Complaint& complaint, const Effect& simulated) {
    note_complaint(found_.kernel, complaint);
    RaceVerdict verdict;
    if (complaint.is_race()) {
      verdict = weigh_race(culprit, complaint, {suspect_, oclgrind_, simulator_, type()});
    } else if (complaint.kind == Complaint::Kind::InvalidGlobalRead && culprit.shows_alone &&
               simulated.is_orderly() && !culprit.fault.wrong.empty() &&
               keep_undisputed(culprit, simulated)) {
      verdict = {"The witness, between the same guards, and Oclgrind are right all the same."};
    } else {
      verdict = {"OpenCL leaves open what such a kernel does.", true};
    }
    if (std::optional<Alibi>& alibi = verdict.alibi) {
      found_.note(verdict.evidence);
      const Culprit cleared{&alibi->launch, alibi->fault, alibi->simulated, true,
                            culprit.is_confirmed};
      found_.excerpt = excerpt_of(cleared, suspect_, type());
      return weigh_witnesses(cleared, alibi->simulated, false);
    }
    found_.excerpt = excerpt_of(culprit, suspect_, type());
    if (verdict.is_cause) return found_.conclude(Blame::Library, verdict.evidence);
    leave_open(verdict.evidence +
               " Mending that fault of the kernel, and running repro.c again, would settle it.");
  }

  void weigh_witnesses(const Culprit& culprit, const Effect& simulated, bool is_disputed) {
    if (is_disputed || is_wrong_elsewhere_)
      return leave_open(
          "The witnesses disagree, as they would about an uninitialised value. Reading the kernel "
          "would settle it.");
    weigh_driver(culprit, simulated);
  }

  /// Drops the elements on which Oclgrind and the witness differ. False if that would be all.
  static bool keep_undisputed(Culprit& culprit, const Effect& simulated) {
    std::vector<WrongElement> kept;
    for (const WrongElement& element : culprit.fault.wrong) {
      if (element.accepts(element.bits_after(culprit.recorded->step, simulated)))
        kept.push_back(element);
    }
    if (kept.empty()) return culprit.fault.wrong.empty();
    culprit.fault.wrong = std::move(kept);
    return true;
  }

  void weigh_driver(const Culprit& culprit, const Effect& simulated) {
    if (inquiry_.finding != nullptr || !culprit.is_confirmed || !culprit.shows_alone)
      return leave_open("A case that shows this launch's fault alone would settle it.");
    if (!culprit.fault.exceeds_rounding() && !is_judged_exactly())
      return leave_open(
          "Rounding explains a difference of that size, and the library's method may amplify it. A "
          "case with a larger error would settle it.");
    if (culprit.fault.symptom == Status::Error)
      return leave_open("Holding the launch against the device's limits would settle it.");
    if (!simulated.is_orderly()) {
      found_.note(has_oclgrind_
                      ? fmt::format("Oclgrind could not check the launch: {}.", simulated.mishap())
                      : "Oclgrind is not installed.");
      if (!is_beyond_a_race(culprit))
        return leave_open(
            "The kernel may have a race or an invalid access. Oclgrind would settle it.");
      found_.note(
          "The kernel has no barrier and no local memory, and is wrong in the same bits each "
          "time.");
    }
    found_.conclude(Blame::Driver, "A witness computes the same launch correctly.");
  }

  [[nodiscard]] bool is_judged_exactly() const {
    const std::optional<Verdict>& verdict = inquiry_.failure.examination.attempt.verdict;
    const std::deque<Check>& checks = inquiry_.trial().problem->checks;
    return verdict && std::any_of(checks.begin(), checks.end(), [&](const Check& check) {
             return check.name == verdict->check && !std::holds_alternative<Bounded>(check.rule) &&
                    !std::holds_alternative<Residual>(check.rule);
           });
  }

  bool is_beyond_a_race(const Culprit& culprit) {
    const Step& step = culprit.recorded->step;
    if (culprit.fault.wrong.empty() ||
        kernel_mentions(step, {"barrier", "work_group_barrier", "local", "__local"})) {
      return false;
    }
    const Effect first = suspect_.replay(step);
    for (int i = 1; i < 10; ++i) {
      if (suspect_.replay(step).end.buffers != first.end.buffers) return false;
    }
    return true;
  }

  void note_complaint(const std::string& kernel, const Complaint& complaint) {
    found_.note(fmt::format("{} finds a fault in the kernel {}: {}", oclgrind_.name(), kernel,
                            complaint.text));
  }

  /// Whether the order of its work-items changes the launch, and one of them fails the case.
  bool race_fails_case(const Step& racing) {
    const auto reversed = [&](const Step& step) {
      return is_same_kernel(step, racing) ? in_reverse_order(step) : step;
    };
    return depends_on_order(racing, simulator_, type()) &&
           (hear(simulator_, inquiry_).kind == Testimony::Kind::Wrong ||
            hear(simulator_, inquiry_, reversed).kind == Testimony::Kind::Wrong);
  }

  /// Has Oclgrind check the launches before `end`, after which the data may be wrong, or all.
  bool blame_any_kernel_fault(const RecordedStep* end = nullptr) {
    constexpr int kMostRacesOfAKernel = 3;
    if (!has_oclgrind_) return false;
    std::map<std::string, int> races;
    for (const RecordedStep* launch : recording_.launches()) {
      if (launch == end) break;
      const Step& step = launch->step;
      if (races[step.kernel] == kMostRacesOfAKernel) continue;
      const Effect simulated = oclgrind_.replay(step);
      if (simulated.status == Status::Timeout) break;
      const std::optional<Complaint> complaint = oclgrind_complaint(simulated.printed);
      if (!complaint) continue;
      if (!complaint->is_race() || race_fails_case(step)) {
        note_complaint(found_.kernel = step.kernel, *complaint);
        found_.conclude(Blame::Library,
                        complaint->is_race()
                            ? "Its result depends on the order of the work-items, and in one order "
                              "the case fails on Oclgrind."
                            : "OpenCL leaves open what such a kernel does.");
        return true;
      }
      if (++races[step.kernel] == 1) {
        found_.note(fmt::format("{} finds a race in the kernel {}, but no sign that it does harm.",
                                oclgrind_.name(), step.kernel));
      }
    }
    return false;
  }

  [[nodiscard]] ScalarType type() const { return inquiry_.failure.named.content.type; }

  void leave_open(const std::string& remedy) { found_.conclude(Blame::Unknown, remedy); }

  const Inquiry& inquiry_;
  Replayer suspect_;
  Replayer oclgrind_;
  Replayer simulator_;
  bool has_oclgrind_;
  std::vector<Replayer> witnesses_;
  Recording recording_;
  Replayer* right_ = nullptr;  ///< The first witness on which the case passes.
  bool is_wrong_elsewhere_ = false;
  std::string breaking_kernel_;
  Explanation found_;
};

}  // namespace

Explanation explain_on_opencl(const Inquiry& inquiry) {
  return OpenclInquest(inquiry, opencl_devices(inquiry)).run();
}

}  // namespace vclcheck
