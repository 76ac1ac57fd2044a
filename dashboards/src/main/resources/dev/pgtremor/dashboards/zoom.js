// Zooming along a chart's x axis, by dragging a mouse or a finger across it, or by pinching.

/** A shorter drag is a click or a tap. */
const SHORTEST_DRAG_PX = 8;

/** Further in, the labels of the axis would all be the same. */
const NARROWEST_ZOOM_S = 0.1;

/** The zoom of all charts of a run. A zoom has a range, which is null while all is shown, and a way to set it. */
function zoomInSeconds() {
  const [from, to] = [parseFloat(option('from')), parseFloat(option('to'))];
  const rounded = seconds => Math.round(100 * seconds) / 100;
  return {
    group: 'run',
    range: from < to && Number.isFinite(to - from) ? [from, to] : null,
    set: range => setOptions({from: range && rounded(range[0]), to: range && rounded(Math.max(range[1], range[0] + NARROWEST_ZOOM_S))}),
  };
}

/** The zoom of a history's charts. The address holds the revisions' names, because their places change as old ones drop out. */
function zoomInRevisions(variant, names) {
  const [from, to] = ['from', 'to'].map(end => names.indexOf(option(`${end}.${variant}`)));
  const nameAt = place => names[Math.min(names.length - 1, Math.max(0, Math.round(place)))];
  return {
    group: `history ${variant}`,
    range: from >= 0 && to >= from ? [from - 0.5, to + 0.5] : null,
    set: range => setOptions({[`from.${variant}`]: range && nameAt(range[0]), [`to.${variant}`]: range && nameAt(range[1])}),
  };
}

/** Calls `preview` with the range while a pinch lasts, and `commit` when a gesture ends. Null stands for the whole axis. */
function watchGestures(plot, wholeRange, preview, commit) {
  const {over} = plot;
  const band = over.appendChild(Object.assign(document.createElement('div'), {className: 'zoom-band'}));
  const pointers = new Map();
  let pinched;
  const leftOf = event => Math.min(over.clientWidth, Math.max(0, event.clientX - over.getBoundingClientRect().left));
  const dragged = ({startPx, nowPx}) => Math.abs(nowPx - startPx) >= SHORTEST_DRAG_PX;
  const showBand = (fromPx, toPx) => { band.style.cssText = `left: ${Math.min(fromPx, toPx)}px; width: ${Math.abs(toPx - fromPx)}px`; };

  // The values under the two fingers stay under them.
  const pinch = ([a, b]) => {
    const perPx = (b.value - a.value) / (b.nowPx - a.nowPx);
    if (!(perPx > 0 && Number.isFinite(perPx))) return;
    const [min, max] = wholeRange();
    const [from, to] = [a.value - perPx * a.nowPx, a.value + perPx * (over.clientWidth - a.nowPx)];
    pinched = [Math.max(min, from), Math.min(max, to)];
    preview(pinched);
  };
  const end = event => {
    const pointer = pointers.get(event.pointerId);
    if (!pointer) return;
    const alone = pointers.size === 1;
    pointers.clear();
    showBand(0, 0);
    if (pinched) {
      commit(pinched.every((value, i) => value === wholeRange()[i]) ? null : pinched);
    } else if (alone && event.type === 'pointerup' && dragged(pointer)) {
      commit([pointer.value, plot.posToVal(pointer.nowPx, 'x')].sort((a, b) => a - b));
    }
    pinched = undefined;
  };

  over.addEventListener('pointerdown', event => {
    if (event.isPrimary) pointers.clear();
    const px = leftOf(event);
    if (event.button === 0) pointers.set(event.pointerId, {startPx: px, nowPx: px, value: plot.posToVal(px, 'x')});
  });
  over.addEventListener('pointermove', event => {
    const pointer = pointers.get(event.pointerId);
    if (!pointer || event.buttons === 0) return;
    pointer.nowPx = leftOf(event);
    if (pointers.size > 1) {
      showBand(0, 0);
      pinch([...pointers.values()]);
    } else if (dragged(pointer)) {
      over.setPointerCapture(event.pointerId);
      showBand(pointer.startPx, pointer.nowPx);
    }
  });
  over.addEventListener('pointerup', end);
  over.addEventListener('pointercancel', end);
  over.addEventListener('dblclick', () => commit(null));
}
