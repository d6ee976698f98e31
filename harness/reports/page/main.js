// The heading and the filters.

const filters = byId("filters");

function showHeading() {
  let [text, style] = { 0: ["✓ OK", "pass"], 77: ["– nothing was checked", "unchecked"] }[report.exit] ?? ["✗ failed", "red"];
  if (report.changes) {
    [text, style] = report.changes.some((change) => change.regression) ? ["✗ regressed", "red"] : ["✓ no regression", "pass"];
  } else if (!report.complete && !results.some(isRed)) {
    text = "✗ incomplete";
  }
  if (style === "pass" && report.reservation) [text, style] = [text + report.reservation, "near"];
  Object.assign(byId("verdict"), { textContent: text, className: style });
  byId("nodes").textContent = report.nodes;
  const distinct = (items, key) => {
    const values = [...groupBy(items, (item) => item[key]).keys()];
    return values.length > 4 ? `${values.slice(0, 4).join(", ")} and ${values.length - 4} more` : values.join(", ");
  };
  const hasSeveralHosts = groupBy(report.devices, (device) => device.host).size > 1 || report.runs.some((run) => run.machines?.length);
  const counts = [...groupBy(results, (result) => result.status)].map(([status, list]) => `${list.length} ${status}`);
  byId("provenance").textContent = [
    counts.join(", "), report.runs.map((run) => run.time).sort().at(-1), hasSeveralHosts && `hosts ${distinct(report.devices, "host")}`,
    `seed ${distinct(report.runs, "seed")}`, `vclcheck ${distinct(report.runs, "version")}`,
    ...[...groupBy(report.devices, (device) => device.library_title)].map(([title, devices]) => {
      const versions = distinct(devices, "library_version");
      return versions.includes(title) ? versions : `${title} ${versions}`;
    }),
  ].filter(Boolean).join(" · ");
  const problems = [...report.missing.map((gap) => `Incomplete: ${gap.message}`), ...report.problems];
  byId("problems").append(...problems.map((problem) => element("li", {}, problem)));
  byId("caveats").append(...report.caveats.map((caveat) => element("li", {}, caveat)));
}

function offerChoices() {
  const offer = (name, choices) => filters.elements[name].append(new Option("all", ""),
    ...choices.map(([value, label]) => new Option(label, value)));
  const found = (key) => [...groupBy(results, (result) => result[key]).keys()].sort().map((value) => [value, value]);
  offer("status", [["red", "any red"], ...found("status")]);
  offer("device", report.devices.map((device, index) => [index, device.label]));
  offer("op", found("op"));
  offer("type", found("type"));
}

function refresh() {
  const chosen = Object.fromEntries(new FormData(filters));
  const shown = matching(chosen);
  showSoak(shown);
  showLibraries(chosen);
  showMatrix(shown, (op, device) => {
    filters.elements.op.value = op;
    filters.elements.device.value = device;
    refresh();
    byId("cases").scrollIntoView();
  });
  showCases(shown);
  showPlots(shown);
}

let pendingRefresh = 0;
filters.oninput = filters.onchange = filters.onreset = () => {
  clearTimeout(pendingRefresh);
  pendingRefresh = setTimeout(refresh, 120);
};
filters.onsubmit = (event) => event.preventDefault();

showHeading();
showGroups(report.groups);
if (report.changes) showChanges(report.changes);
offerChoices();
refresh();
