// The view of one run.

const MOST_WAIT_EVENTS = 6;
const MOST_FINDINGS_LISTED = 200;
/** These span most of a run, and would shade out all else. The parts of a recurring finding are marked instead. */
const UNMARKED_KINDS = ['drift', 'recurring', 'behind-rate', 'checkpoint', 'old-snapshot', 'busy-host', 'client-bound'];
/** The folded lists that the reader has opened. The live page is built anew at each update. */
const opened = new Set();

const isPart = finding => finding[5] != null;

function runView(picture, overview, id) {
  if (!picture) return [el('h1', id), el('p.faint', 'Waiting for this run. One that is older than the topics shows after a replay.')];
  const {result} = picture;
  const findings = picture.findings.filter(finding => !isPart(finding));
  // Only the pipeline knows that a silent run was given up.
  const row = overview.runs.find(run => run.id === result.id);
  const status = result.status === 'running' && row?.status === 'incomplete' ? row.status : result.status;
  const costs = result.breakdown?.per_transaction ?? {};
  const unnamed = result.experiment === 'default' && result.variant === 'default';
  return [
    el('h1', unnamed ? `${result.tool ?? 'a'} run` : [el('a', {href: experimentAddress(result.experiment)}, result.experiment), ` / ${result.variant}`],
      ' ', badge(status), row?.excluded && [' ', badge('excluded')]),
    el('p.faint', [result.id, started(result.start_ms), spelled(result.parameters)].filter(Boolean).join(' · ')),
    el('div.tiles',
      tile(figure(result.tps), 'tps'),
      result.latency_ms != null && tile(`${figure(result.latency_ms)} ms`, 'mean latency'),
      result.stddev_ms != null && tile(`${figure(result.stddev_ms)} ms`, 'latency stddev'),
      result.latency_p99_ms != null && tile(`${figure(result.latency_p99_ms)} ms`, 'p99 latency'),
      costs.server_cpu_us != null && tile(`${figure(costs.server_cpu_us)} µs`, 'server CPU each'),
      result.intervals === 0 && findings.length === 0
        ? tile('–', 'no progress lines to look for spikes in')
        : tile(figure(findings.length), `${findings.length === 1 ? 'finding' : 'findings'} in ${figure(result.elapsed_s)} s`)),
    runCharts(picture, variantColours(overview, result.experiment)(result.variant)),
    result.breakdown && breakdownCards(result.breakdown, picture.flame),
    flameCard(result.id, picture.flame),
    conclusionsCard(overview.findings.filter(finding => finding.run === result.id)),
    circumstancesCard(result),
  ];
}

function runCharts({result, findings, progress, percentiles, waits, wal, cpu, log}, colour) {
  const marks = findings.filter(([kind]) => !UNMARKED_KINDS.includes(kind)).sort((a, b) => a[1] - b[1]);
  const endS = Math.max(result.elapsed_s, ...[waits, wal, cpu].map(trace => trace.t.at(-1) ?? 0));
  const chart = (trace, title, note, lines, more) => {
    const present = lines.filter(([, column]) => trace.columns[column]);
    // Empty ends give every chart of the run the same axis.
    const within = trace.t.map((_, i) => i).filter(i => trace.t[i] > 0);
    const padded = (values, start, end) => [start, ...within.map(i => values[i]), ...(trace.t.at(-1) < endS ? [end] : [])];
    const fromZero = more?.stepped && trace.t[0] <= 2 * (trace.t[1] - trace.t[0]);
    return present.length > 0 && chartCard(`${result.id} ${title}`, {
      title, note, marks, logMarks: log.marks, ...more,
      x: padded(trace.t, 0, endS),
      lines: present.map(([label, column, own]) => ({
        label, colour: own, values: padded(trace.columns[column], fromZero ? trace.columns[column][0] : null, null),
      })),
    });
  };
  const byEvent = foldedWaits(waits);
  return [
    chart(progress, 'Throughput', 'transactions a second; drag to zoom', [['tps', 'tps', colour]], {stepped: true, labelled: true, height: 210}),
    chart(progress, 'Latency', progress.columns.stddev ? 'ms; a short pause shows in the stddev' : 'ms',
      [['mean', 'latency', colour], ['stddev', 'stddev', '--c4'], ['percentile', 'percentile', colour]], {stepped: true}),
    chart(percentiles, 'Latency percentiles', 'ms, from the log of pgbench -l',
      [['p50', 'p50', colour], ['p95', 'p95', '--c2'], ['p99', 'p99', '--c3'], ['p99.9', 'p99.9', '--c1'], ['max', 'max', '--c4']], {stepped: true, byDecades: true}),
    findingsCard(findings, result.id),
    logCard(log, result.id),
    chart(byEvent, 'What the backends did', 'active backends by wait event',
      Object.keys(byEvent.columns).map((name, i) => [name, name, name === 'CPU' ? '--c2' : ['--c1', '--c3', '--c4', '--c0', '--c5', '--c6', '--c7'][i]]),
      {stacked: true, stepped: true}),
    el('div.pair',
      chart(cpu, 'Host CPU', '% of all cores', [['busy', 'busy', '--c2'], ['client', 'client', '--c0'], ['other work', 'other', '--c3'],
        ['I/O wait', 'I/O wait', '--c1'], ['steal', 'steal', '--c4']], {top: 100}),
      chart(wal, 'WAL', 'MB a second', [['WAL', 'WAL', '--c3']])),
  ];
}

/** The largest wait events, the rest as one, and CPU last so that it lies at the bottom. */
function foldedWaits({t, columns}) {
  const {waiting, CPU, ...events} = columns;
  const total = name => events[name].reduce((sum, value) => sum + (value ?? 0), 0);
  const names = Object.keys(events).sort((a, b) => total(b) - total(a));
  const folded = Object.fromEntries(names.slice(0, MOST_WAIT_EVENTS).sort().map(name => [name, events[name]]));
  const rest = names.slice(MOST_WAIT_EVENTS);
  if (rest.length) folded.other = t.map((_, i) => rest.reduce((sum, name) => sum + (events[name][i] ?? 0), 0));
  return {t, columns: CPU ? {...folded, CPU} : folded};
}

function findingsCard(findings, run) {
  const listed = some => some.length > MOST_FINDINGS_LISTED && `the first ${MOST_FINDINGS_LISTED}; the charts mark them all`;
  const list = some => table(some.slice(0, MOST_FINDINGS_LISTED), [
    ['kind', '.whole', ([kind]) => badge(kind)],
    ['when', '.whole', ([, fromS, toS]) => `${figure(fromS)}–${figure(toS)} s`],
    ['cause', '.whole', finding => finding[4] ?? ''],
    ['what happened', '', finding => finding[0] === 'recurring' ? withParts(finding) : [finding[3], finding[6].map(line => el('div.quoted', line))]],
  ]);
  const withParts = whole => {
    const index = findings.indexOf(whole);
    const parts = findings.filter(finding => finding[5] === index);
    return parts.length ? folded(`${run} ${whole[1]}`, whole[3], [listed(parts) && el('p.faint', listed(parts)), list(parts)]) : whole[3];
  };
  const wholes = findings.filter(finding => !isPart(finding));
  return wholes.length > 0 && card('Findings', listed(wholes), list(wholes));
}

function logCard({entries, marks}, run) {
  const summary = `${figure(entries)} ${entries === 1 ? 'entry' : 'entries'}${marks.length < entries ? `, of which ${figure(marks.length)} are shown` : ''}`;
  return entries > 0 && card('Server log', 'the triangles under the charts', folded(`${run} log`, summary, table(marks, [
    ['when', '.whole', ([atS]) => `${figure(atS)} s`],
    ['kind', '.whole', ([, kind]) => el('span.badge', {style: `--tone: var(${LOG_COLOURS[kind]})`}, kind)],
    ['entry', '', ([, , line]) => el('div.quoted', line)],
  ])));
}

function folded(key, summary, content) {
  const details = el('details', opened.has(key) && {open: ''}, el('summary', summary), content);
  details.addEventListener('toggle', () => details.open ? opened.add(key) : opened.delete(key));
  return details;
}

function circumstancesCard({tool, tool_version: version, revision, block, server, host}) {
  const facts = [
    ['client', version && `${tool} ${version}`],
    ['revision', revision],
    ['paired', block && `with ${block.against}, in turns of ${figure(block.turn_ms)} ms on CPU ${block.cpus}; only its own turns count`],
    ['server', server && `PostgreSQL ${server.version}, by ${server.connection}${server.port ? `, port ${server.port}` : ''}`
      + `${server.pooler ? ', behind a pooler' : ''}${server.local ? ', on this host' : ''}`],
    ['settings', server && (spelled(server.settings) || 'all at their defaults')],
    ['host', host && [`${host.cpus} × ${host.cpu ?? 'CPU'}`, host.memory_bytes && `${figure(host.memory_bytes / 2 ** 30)} GiB`,
      `kernel ${host.kernel}`, host.hypervisor && `under ${host.hypervisor}`].filter(Boolean).join(', ')],
  ].filter(([, text]) => text);
  return facts.length > 0 && card('Circumstances', null, el('table', facts.map(([name, text]) => el('tr', el('td.faint.whole', name), el('td', text)))));
}
