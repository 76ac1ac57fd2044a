// Flame graphs, laid out by D3: of one run, and a differential one of a verdict. Callers stand above what they call.

const FRAME_PX = 19;

/** A narrower frame has no room for a name. */
const NAMED_FROM_PX = 24;

/** In a flat profile the functions are many and narrow, so they hang down with their names on end. */
const FLAT_FUNCTION_PX = 170;
const NAMED_ACROSS_FROM_PX = 120;
const NAMED_ON_END_FROM_PX = 11;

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
function flameCard(flame, comparison) {
  if (!flame) return false;
  const note = comparison
    ? `red takes more time of its own in ${comparison.candidate.name}, blue less, and a strong colour is sure`
    : 'CPU time of the server; blue is the kernel';
  const runs = comparison ? `${flame.runs.join(' against ')} runs, ` : '';
  return card(comparison ? 'Differential flame graph' : 'Flame graph', note, preact.h(FlameGraph, {flame, comparison}),
    el('p.faint.small', `Profile: ${runs}${flame.method}.`,
      flame.flat && ' Under each kind of process stand its files, and under those their functions. For call stacks, build the server with -fno-omit-frame-pointer, or use --call-graph dwarf.'));
}

/** The side on which the largest change is wide enough to see. */
function widerSide(root) {
  const largest = root.descendants().map(({data}) => ownChange(data)).reduce((a, b) => Math.abs(b) > Math.abs(a) ? b : a);
  return largest < 0 ? 0 : 1;
}

const matches = (search, {data}) => search !== '' && data.name.toLowerCase().includes(search.toLowerCase());

/** Holds the reader's search, side and zoom. The zoom is a path of names, so that it outlives a newer profile. */
class FlameGraph extends preact.Component {
  constructor(props) {
    super(props);
    this.state = {search: '', path: [], side: null, widthPx: document.querySelector('main').clientWidth};
    this.details = preact.createRef();
  }

  componentDidMount() {
    this.resizing = new ResizeObserver(() => this.setState({widthPx: this.base.clientWidth}));
    this.resizing.observe(this.base);
    this.tell(null);
  }

  componentDidUpdate() {
    this.tell(null);
  }

  componentWillUnmount() {
    this.resizing.disconnect();
  }

  /** There are thousands of frames, and an update of the page seldom changes them. */
  shouldComponentUpdate({flame}, next) {
    return flame !== this.props.flame || next !== this.state;
  }

  /** Describes the frame under the pointer, without drawing all frames again. */
  tell(node) {
    this.details.current.textContent = node ? frameText(node.data, this.root) : flameSummary(this.root, this.focus, this.state.search.trim());
  }

  render({flame, comparison}, {search, path, side: chosenSide, widthPx}) {
    if (this.flame !== flame) {
      this.flame = flame;
      this.root = frameTree(flame);
    }
    const {root} = this;
    const side = chosenSide ?? (comparison ? widerSide(root) : 0);
    d3.partition()(root.sum(frame => frame.own[side]).sort((a, b) => b.value - a.value));
    this.focus = path.reduce((node, name) => node.children?.find(callee => callee.data.name === name && callee.value > 0) ?? node, root);
    const sides = comparison && [comparison.baseline, comparison.candidate].map(({name}, i) => [String(i), `widths of ${name}`]);
    return el('div',
      el('div.controls',
        searchField('Search for a function', search, text => this.setState({search: text})),
        sides && menu('The side that gives the widths', String(side), sides, value => this.setState({side: Number(value)}))),
      el('p.details', {ref: this.details}),
      this.frames(flame.flat, comparison, search.trim(), widthPx));
  }

  /** The frame in focus fills the width, under its callers. A click on any frame puts that in focus. */
  frames(flat, comparison, search, wholePx) {
    const {root, focus} = this;
    const sure = new Set(comparison?.functions.filter(item => item.sure && !item.presence).map(item => item.name));
    const colour = comparison ? changeColours(root, sure) : plainColour;
    const share = x => Math.min(1, Math.max(0, (x - focus.x0) / (focus.x1 - focus.x0)));
    const widthPx = node => (share(node.x1) - share(node.x0)) * wholePx;
    const shown = [...focus.ancestors().slice(1), ...focus.descendants().filter(node => widthPx(node) >= 1)];
    const onEnd = node => flat && node.depth > 2 && widthPx(node) < NAMED_ACROSS_FROM_PX;
    const heightPx = node => flat && node.depth > 2 ? FLAT_FUNCTION_PX : FRAME_PX;
    const lowestPx = shown.reduce((lowest, node) => Math.max(lowest, FRAME_PX * node.depth + heightPx(node)), 0);
    return el('div.flame', {style: `height: ${lowestPx}px`, onMouseLeave: () => this.tell(null)}, shown.map(node => preact.h('div', {
      class: node.depth < focus.depth ? 'caller' : onEnd(node) ? 'on-end' : null,
      'data-found': matches(search, node) ? '' : null,
      style: `top: ${FRAME_PX * node.depth}px; height: ${heightPx(node) - 1}px; left: ${100 * share(node.x0)}%;`
        + ` width: ${100 * widthPx(node) / wholePx}%; --fill: ${colour(node.data)}`,
      onMouseEnter: () => this.tell(node),
      onClick: () => this.setState({path: node.ancestors().reverse().slice(1).map(({data}) => data.name)}),
    }, widthPx(node) >= (onEnd(node) ? NAMED_ON_END_FROM_PX : NAMED_FROM_PX) && node.data.name)));
  }
}

/** The sum of the frames that the search has found, where one under another counts once; or else the frame in focus. */
function flameSummary(root, focus, search) {
  if (search === '') return focus === root ? 'Click a frame to zoom in, and one above it to zoom out.' : frameText(focus.data, root);
  const found = root.descendants().filter(node => matches(search, node));
  const outermost = found.filter(node => !node.ancestors().slice(1).some(caller => matches(search, caller)));
  const sum = (nodes, key) => root.data.total.map((_, side) => sumOf(nodes, ({data}) => data[key][side]));
  return found.length ? frameText({name: `“${search}”`, total: sum(outermost, 'total'), own: sum(found, 'own')}, root) : 'No frame has that name.';
}
