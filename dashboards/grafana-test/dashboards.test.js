// DashboardsIT makes the runs that these tests look at, and passes INFLUXDB_URL, EXPERIMENT, SLOWER_REVISION and ALERT_LINKS.
'use strict';

const assert = require('node:assert/strict');
const {test} = require('node:test');
const {Dashboard, DEFINITIONS} = require('./dashboard');
const {grafana} = require('./library');

const {EXPERIMENT, SLOWER_REVISION} = process.env;

/** Labels of those runs that read as numbers. */
const CANDIDATE = '17.10';
const REVISION = '4e12345';

const address = (name, variable, value) => `/d/pgtremor-${name}?${new URLSearchParams({[`var-${variable}`]: value})}`;
const RUNS = address('runs', 'experiment', EXPERIMENT);
const COMPARE = address('compare', 'experiment', EXPERIMENT);
/** A recorded study that was paired and profiled, and so has every kind of figure. */
const PAIRED = address('compare', 'experiment', 'hashing');
const FINDINGS = address('findings', 'experiments', EXPERIMENT);
const HISTORY = address('history', 'experiment', `${EXPERIMENT} nightly`);

const fieldsOf = ({frames}) => frames.flatMap(frame => frame.fields);
const column = (panel, name) => fieldsOf(panel).find(field => field.name === name);
const shownText = (field, value) => grafana.formattedValueToString(field.display(value));
const nameOf = (panel, field) =>
  grafana.getFieldDisplayName(field, panel.frames.find(frame => frame.fields.includes(field)), panel.frames);
const linksOf = field => field.values.flatMap((value, valueRowIndex) => field.getLinks({valueRowIndex}).map(link => link.href));

async function panelAt(where, title) {
  return (await Dashboard.open(where)).panel(title);
}

/** The link to each run of the experiment, newest first. The newest has every kind of sample, and the oldest has pauses. */
async function runLinks() {
  return linksOf(column(await panelAt(RUNS, 'Runs'), 'run'));
}

async function allDashboards() {
  const dashboards = await Promise.all([(await runLinks())[0], RUNS, COMPARE, FINDINGS, HISTORY].map(each => Dashboard.open(each)));
  assert.equal(dashboards.length, DEFINITIONS.length);
  return dashboards;
}

/** Runs a check on each panel of these types, or on all, as a subtest under the panel's name. */
function testPanels(name, types, check) {
  test(name, async t => {
    let checked = 0;
    const paired = await Dashboard.open(PAIRED);
    for (const usual of await allDashboards()) {
      for (const {title, targets} of usual.json.panels.filter(({type}) => types?.includes(type) ?? true)) {
        const dashboard = targets[0].query.includes('FROM "figures"') ? paired : usual;
        await t.test(`${dashboard.json.title}: ${title}`, async () => check(await dashboard.panel(title), dashboard));
        checked++;
      }
    }
    assert.ok(checked > 0);
  });
}

testPanels('every query has data in each column that it names', null, async (panel, dashboard) => {
  assert.ok(panel.json.description);
  for (const target of panel.json.targets) {
    const frames = await dashboard.query(target);
    assert.notDeepEqual(frames, [], target.query);
    const empty = frames.flatMap(frame => frame.fields).filter(field => field.values.every(value => value === null));
    // Only sysbench prints percentiles in its progress lines.
    assert.deepEqual(empty.map(field => field.config.displayNameFromDS).filter(name => !/^p9\d \(/.test(name)), []);
  }
  for (const field of fieldsOf(panel)) assert.doesNotMatch(nameOf(panel, field), /\$|^mean_[A-Z]/);
});

testPanels('every override, axis and sort order finds its field', null, ({json, queried, transformed}) => {
  const matched = matcher => transformed.flatMap(frame =>
    frame.fields.filter(field => grafana.getFieldMatcher(matcher)(field, frame, transformed)));
  // A matcher by value hides series that are empty, and there need not be any.
  for (const {matcher} of json.fieldConfig.overrides.filter(override => override.matcher.id !== 'byValue')) {
    assert.notEqual(matched(matcher).length, 0, JSON.stringify(matcher));
  }
  for (const axis of (json.options.series ?? []).flatMap(({x, y}) => [x, y])) {
    assert.deepEqual(matched(axis.matcher).map(field => field.type), transformed.map(() => 'number'));
  }
  if (json.options.xField) assert.equal(matched({id: 'byName', options: json.options.xField}).length, 1);
  for (const {field} of (json.transformations ?? []).flatMap(({options}) => options.sort ?? [])) {
    assert.ok(queried[0].fields.some(({name}) => name === field), field);
  }
});

testPanels('text stays text, also where it reads as a number', ['table', 'barchart'], panel => {
  for (const field of fieldsOf(panel).filter(({type}) => type === 'string')) {
    for (const value of [...field.values.filter(Boolean), CANDIDATE, REVISION, '007', '0x1f']) {
      assert.equal(shownText(field, value), value, field.name);
    }
  }
});

testPanels('every figure that is drawn has a unit', ['timeseries', 'xychart', 'barchart', 'trend'], panel => {
  for (const field of fieldsOf(panel).filter(({type}) => type === 'number')) assert.ok(field.config.unit, field.name);
});

testPanels('an XY chart has named lines that run from left to right, in colour and with points', ['xychart'], panel => {
  const [{x, y}] = panel.json.options.series;
  for (const frame of panel.frames) {
    const [xField, yField] = [x, y].map(axis => frame.fields.find(({name}) => name === axis.matcher.options));
    assert.deepEqual(xField.values, [...xField.values].sort((a, b) => a - b));
    assert.equal(nameOf(panel, yField), Object.values(yField.labels)[0]);
    // The panel draws any other colour mode in black, and has a tooltip only over a point.
    assert.match(yField.config.color.mode, /^(palette-classic|fixed)$/);
    assert.match(yField.config.custom.show, /points/);
  }
});

testPanels('a table has room for its heading and a row', ['table'], ({json}) => {
  const [gridRowPx, gridGapPx, titleAndPaddingPx, tableRowPx] = [30, 8, 58, 36];
  assert.ok(json.gridPos.h * (gridRowPx + gridGapPx) - gridGapPx - titleAndPaddingPx >= 2 * tableRowPx);
});

test('a recurring finding stands for its parts, and opens up to them', async () => {
  const [link] = linksOf(column(await panelAt(FINDINGS, 'Recurring'), 'message'));
  const parts = await panelAt(link, 'Parts of a recurring finding');
  assert.deepEqual(column(parts, 'from_s').values, [58, 48, 38, 28, 18, 8]);
  const alone = column(await panelAt(FINDINGS, 'Within runs'), 'run').values;
  assert.ok(alone.length > 0 && !alone.includes(column(parts, 'run').values[0]));
});

test('a lock is shown with its culprit and with the server\'s log', async () => {
  const live = await Dashboard.open((await runLinks())[0]);
  const [marks] = await live.query(live.json.annotations.list.find(({name}) => name === 'Server log').target);
  assert.ok(new grafana.DataFrameView(marks).toArray().some(({tags}) => tags === 'lock-wait'));
  assert.ok(column(await live.panel('Findings'), 'log').values.some(log => log.includes('still waiting for')));
  const culprits = column(await panelAt(FINDINGS, 'Within runs'), 'culprit').values;
  assert.ok(culprits.some(who => who?.endsWith('(blocker)')), `${culprits}: ${column(await live.panel('Findings'), 'message').values}`);
});

test('a paired verdict says why, with parts that add up and the leading function first', async () => {
  const paired = await Dashboard.open(PAIRED);
  const verdict = await paired.panel('Verdict');
  assert.deepEqual(column(verdict, 'design').values, ['paired']);
  const [, takes] = column(verdict, 'explanation').values[0].match(/takes ([\d.]+) µs more: it needs .* server CPU/);
  const parts = column(await paired.panel('Change of the latency, by part'), 'change').values;
  assert.equal(parts.reduce((sum, part) => sum + part).toFixed(1), takes);
  assert.equal(column(await paired.panel('Functions'), 'figure').values[0], 'repeat');
});

test('a note stands beside its run', async () => {
  assert.equal(column(await panelAt(RUNS, 'Runs'), 'note').values[0], 'a lock was held');
  assert.deepEqual(column(await panelAt((await runLinks())[0], 'Run'), 'note').values, ['a lock was held']);
});

test('no two panels overlap', () => {
  const apart = (a, b) => a.x + a.w <= b.x || a.y + a.h <= b.y;
  for (const {panels} of DEFINITIONS) {
    for (const [i, {title, gridPos}] of panels.entries()) {
      assert.ok(panels.slice(i + 1).every(other => apart(gridPos, other.gridPos) || apart(other.gridPos, gridPos)), title);
    }
  }
});

test('labels that read as numbers reach the tables and the links unchanged', async () => {
  const runs = await panelAt(RUNS, 'Runs');
  const cells = name => column(runs, name).values.map(value => shownText(column(runs, name), value));
  assert.deepEqual(new Set(cells('variant')), new Set(['17.1', CANDIDATE]));
  assert.deepEqual(new Set(cells('revision')), new Set([REVISION]));

  const links = linksOf(column(await panelAt(FINDINGS, 'Across runs'), 'experiment'));
  const candidates = links.map(link => new URL(link, 'http://localhost').searchParams.get('var-candidate'));
  assert.ok(candidates.includes(CANDIDATE), String(candidates));
});

test('every link opens a dashboard on the values that it names, and a refresh keeps them', async () => {
  const links = process.env.ALERT_LINKS.split(' ');
  for (const dashboard of await allDashboards()) {
    assert.equal(dashboard.json.links.length, DEFINITIONS.length - 1);
    links.push(...dashboard.json.links.map(link => dashboard.interpolate(link.url)));
    for (const {title} of dashboard.json.panels) links.push(...fieldsOf(await dashboard.panel(title)).flatMap(linksOf));
  }
  for (const link of new Set(links)) {
    // With lists of one, all but the newest run and experiment are too old to be listed.
    const target = await Dashboard.open(link, {listLimit: 1});
    await target.refresh();
    for (const [key, value] of [...target.parameters].filter(([name]) => name.startsWith('var-'))) {
      assert.equal(target.value(key.slice('var-'.length)), value, link);
    }
  }
});

test('the live board stays on a run that a link names', async () => {
  const link = (await runLinks()).at(-1);
  const live = await Dashboard.open(link.replace(/&(from|to)=\d+/g, ''), {listLimit: 1});
  await live.refresh();
  assert.deepEqual(column(await live.panel('Run'), 'run').values, [live.parameters.get('var-run')]);
});

test('the live board moves on to each new run', async () => {
  const runs = await panelAt(RUNS, 'Runs');
  const [startsMs, ids] = ['Time', 'run'].map(name => [...column(runs, name).values].reverse());
  const live = await Dashboard.open('/d/pgtremor-live', {nowMs: startsMs[0]});
  for (const [i, id] of ids.entries()) {
    await live.refresh(startsMs[i]);
    assert.deepEqual(column(await live.panel('Run'), 'run').values, [id]);
  }
});

test('the live board marks a pause over its own stretch of the run', async () => {
  const live = await Dashboard.open((await runLinks()).at(-1));
  const [frame] = await live.query(live.json.annotations.list[0].target);
  const regions = new grafana.DataFrameView(frame).toArray().filter(({text}) => text.includes('paused'));
  assert.ok(regions.some(({Time, timeEnd}) => timeEnd - Time >= 900 && timeEnd - Time <= 3100), JSON.stringify(regions));
});

test('a variant whose verdict was withdrawn is not offered as a candidate', async () => {
  assert.deepEqual((await Dashboard.open(COMPARE)).options('candidate'), [CANDIDATE]);
});

test('the history names the one revision that was slower', async () => {
  assert.deepEqual(column(await panelAt(HISTORY, 'Changes'), 'revision').values, [SLOWER_REVISION]);
});

test('every query has a lower time bound, as InfluxDB 3 Core needs', () => {
  for (const {templating, annotations, panels} of DEFINITIONS) {
    const targets = [...annotations.list.map(({target}) => target), ...panels.flatMap(panel => panel.targets)];
    for (const {query} of [...templating.list.filter(({type}) => type === 'query'), ...targets]) {
      assert.match(query, /\$timeFilter|time > now\(\) - \$\{lookback:raw}/);
    }
  }
});

test('runs from years ago are shown unless the look-back is shortened, and links pass it on', async () => {
  const nightly = address('runs', 'experiment', `${EXPERIMENT} nightly`);
  assert.equal(column(await panelAt(nightly, 'Runs'), 'run').values.length, 37);
  assert.deepEqual((await panelAt(`${nightly}&var-lookback=2d`, 'Runs')).frames, []);
  for (const link of linksOf(column(await panelAt(`${RUNS}&var-lookback=2d`, 'Runs'), 'run'))) {
    assert.match(link, /var-lookback=2d/);
  }
});
