// Flame graphs, laid out by D3: of one run, and a differential one of a verdict. Callers stand above what they call.

const FRAME_PX = 19;

/** A narrower frame has no room for a name. */
const NAMED_FROM_PX = 24;

/** In a flat profile the functions are many and narrow, so they hang down with their names on end. */
const FLAT_FUNCTION_PX = 170;
const NAMED_ACROSS_FROM_PX = 120;
const NAMED_ON_END_FROM_PX = 11;

/** The flame graphs on the page by key. They outlive an update, and so do the reader's zoom and search. */
const flames = new Map();

/** The own time of each function, for each side. */
function ownTimes({stacks}) {
  const own = new Map();
  for (const [stack, sides] of Object.entries(stacks)) {
    const name = stack.slice(stack.lastIndexOf(';') + 1);
    own.set(name, sides.map((us, side) => us + (own.get(name)?.[side] ?? 0)));
  }
  return own;
}

/** The frames as a tree. Each has its total and its own time on every side. */
function frameTree({stacks, runs}) {
  const frame = name => ({name, total: runs.map(() => 0), own: runs.map(() => 0), callees: new Map()});
  const root = frame('all');
  for (const [stack, sides] of Object.entries(stacks)) {
    const path = [root];
    for (const name of stack.split(';')) {
      const {callees} = path.at(-1);
      path.push(callees.get(name) ?? callees.set(name, frame(name)).get(name));
    }
    path.forEach(node => { node.total = node.total.map((us, side) => us + sides[side]); });
    path.at(-1).own = sides;
  }
  return d3.hierarchy(root, ({callees}) => [...callees.values()]);
}

const ownChange = frame => frame.own[1] - frame.own[0];
const mixed = (colour, pct) => `color-mix(in srgb, var(${colour}) ${Math.round(pct)}%, var(--frame))`;

function plainColour({name}) {
  const shade = [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 29, 0);
  return name.startsWith('[') ? 'var(--frame)' : mixed(name.endsWith('_[k]') ? '--c0' : '--c1', 28 + shade);
}

/** By the change of a frame's own time. Noise must not look like a finding, so only a sure function gets a strong colour. */
function changeColours(root, sure) {
  const largest = root.descendants().reduce((most, {data}) => Math.max(most, Math.abs(ownChange(data))), Number.MIN_VALUE);
  return frame => {
    const share = Math.abs(ownChange(frame)) / largest;
    return mixed(ownChange(frame) > 0 ? '--bad' : '--c0', sure.has(frame.name) && share > 0 ? 35 + 40 * share : 18 * share);
  };
}

function frameText({name, total, own}, root) {
  if (total.length === 1) {
    return `${name}: ${figure(total[0])} µs per transaction, ${(100 * total[0] / root.value).toFixed(1)}% of all; ${figure(own[0])} µs in itself`;
  }
  const moved = ([before, after]) => `${figure(before)} → ${figure(after)} µs (${signed(after - before)})`;
  return `${name}: ${moved(total)} per transaction${own.some((us, side) => us !== total[side]) ? `; in itself ${moved(own)}` : ''}`;
}

/** With a comparison, the flame has two sides. */
function flameCard(key, flame, comparison) {
  if (!flame) return false;
  if (!flames.has(key)) flames.set(key, flameView(flame, comparison));
  const note = comparison
    ? `red takes more time of its own in ${comparison.candidate.name}, blue less, and a strong colour is sure`
    : 'CPU time of the server; blue is the kernel';
  const runs = comparison ? `${flame.runs.join(' against ')} runs, ` : '';
  return card(comparison ? 'Differential flame graph' : 'Flame graph', note, flames.get(key).holder,
    el('p.faint.small', `Profile: ${runs}${flame.method}.`,
      flame.flat && ' Under each kind of process stand its files, and under those their functions. For call stacks, build the server with -fno-omit-frame-pointer, or use --call-graph dwarf.'));
}

/** The side on which the largest change is wide enough to see. */
function widerSide(root) {
  const largest = root.descendants().map(({data}) => ownChange(data)).reduce((a, b) => Math.abs(b) > Math.abs(a) ? b : a);
  return largest < 0 ? 0 : 1;
}

function flameView(flame, comparison) {
  const root = frameTree(flame);
  const sure = new Set(comparison?.functions.filter(item => item.sure && !item.presence).map(item => item.name));
  const view = {
    root, focus: root, flat: flame.flat, side: comparison ? widerSide(root) : 0, width: 0,
    colour: comparison ? changeColours(root, sure) : plainColour,
    search: el('input', {type: 'search', placeholder: 'Search for a function', 'aria-label': 'Search for a function'}),
    details: el('p.details'),
    graph: el('div.flame'),
  };
  const sides = comparison && el('select', {'aria-label': 'The side that gives the widths'}, [comparison.baseline, comparison.candidate].map(({name}, side) =>
    el('option', side === view.side && {selected: ''}, `widths of ${name}`)));
  view.search.addEventListener('input', () => drawFlame(view));
  sides?.addEventListener('change', () => {
    view.side = sides.selectedIndex;
    view.focus = view.focus.data.total[view.side] > 0 ? view.focus : root;
    sides.blur();
    drawFlame(view);
  });
  view.graph.addEventListener('mouseleave', () => { view.details.textContent = flameSummary(view); });
  view.holder = el('div', el('div.controls', view.search, sides), view.details, view.graph);
  return view;
}

const matches = ({search}, {data}) => search.value.trim() !== '' && data.name.toLowerCase().includes(search.value.trim().toLowerCase());

/** The frame in focus fills the width, under its callers. A click on any frame puts that in focus. */
function drawFlame(view) {
  const {root, focus, side, graph} = view;
  view.width = graph.clientWidth;
  d3.partition()(root.sum(frame => frame.own[side]).sort((a, b) => b.value - a.value));
  const share = x => Math.min(1, Math.max(0, (x - focus.x0) / (focus.x1 - focus.x0)));
  const widthPx = node => (share(node.x1) - share(node.x0)) * view.width;
  const shown = [...focus.ancestors().slice(1), ...focus.descendants().filter(node => widthPx(node) >= 1)];
  const onEnd = node => view.flat && node.depth > 2 && widthPx(node) < NAMED_ACROSS_FROM_PX;
  const heightPx = node => view.flat && node.depth > 2 ? FLAT_FUNCTION_PX : FRAME_PX;
  graph.style.height = `${shown.reduce((lowest, node) => Math.max(lowest, FRAME_PX * node.depth + heightPx(node)), 0)}px`;
  graph.replaceChildren(...shown.map(node => {
    const frame = el(node.depth < focus.depth ? 'div.caller' : onEnd(node) ? 'div.on-end' : 'div', matches(view, node) && {'data-found': ''}, {
      style: `top: ${FRAME_PX * node.depth}px; height: ${heightPx(node) - 1}px; left: ${100 * share(node.x0)}%;`
        + ` width: ${100 * widthPx(node) / view.width}%; --fill: ${view.colour(node.data)}`,
    }, widthPx(node) >= (onEnd(node) ? NAMED_ON_END_FROM_PX : NAMED_FROM_PX) && node.data.name);
    frame.addEventListener('mouseenter', () => { view.details.textContent = frameText(node.data, root); });
    frame.addEventListener('click', () => {
      view.focus = node;
      drawFlame(view);
    });
    return frame;
  }));
  view.details.textContent = flameSummary(view);
}

/** The sum of the frames that the search has found, where one under another counts once; or else the frame in focus. */
function flameSummary(view) {
  const {root, focus, search} = view;
  if (search.value.trim() === '') return focus === root ? 'Click a frame to zoom in, and one above it to zoom out.' : frameText(focus.data, root);
  const found = root.descendants().filter(node => matches(view, node));
  const outermost = found.filter(node => !node.ancestors().slice(1).some(caller => matches(view, caller)));
  const sum = (nodes, key) => root.data.total.map((_, side) => sumOf(nodes, ({data}) => data[key][side]));
  return found.length ? frameText({name: `“${search.value.trim()}”`, total: sum(outermost, 'total'), own: sum(found, 'own')}, root) : 'No frame has that name.';
}

/** Draws the flame graphs that have been put on the page or have another width, and drops those that have left it. */
function drawFlames() {
  for (const [key, view] of flames) {
    if (!view.holder.isConnected) {
      flames.delete(key);
    } else if (view.width !== view.graph.clientWidth) {
      drawFlame(view);
    }
  }
}
