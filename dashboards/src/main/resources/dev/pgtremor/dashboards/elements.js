// Building blocks. Preact patches the page in place, so an update leaves the focus and the selection where they are.
// Text only ever becomes text nodes, so nothing that a user named is read as markup.

/** A longer word may not fit a column on a phone. */
const LONG_WORD = /(\S{17,})/;

/**
 * An element, such as el('td.number', 'text') or el('a', {href: '#/'}, 'text'). A child that is not there keeps its place
 * empty, so that those after it are not taken for others when it appears.
 */
function el(selector, ...parts) {
  const [tag, ...classes] = selector.split('.');
  const isAttributes = part => part != null && typeof part === 'object' && !Array.isArray(part) && !preact.isValidElement(part);
  const attributes = Object.assign({class: classes.join(' ') || null}, ...parts.filter(isAttributes));
  return preact.h(tag, attributes, ...parts.filter(part => !isAttributes(part)).map(fitted));
}

/** A long word may wrap after its punctuation. A piece that is still too long, such as a hash, ends in an ellipsis. */
function fitted(child) {
  if (Array.isArray(child)) return child.map(fitted);
  if (typeof child !== 'string' || !LONG_WORD.test(child)) return child || null;
  const piece = text => [LONG_WORD.test(text) ? preact.h('span', {class: 'clipped', title: text}, text) : text, preact.h('wbr', null)];
  return child.split(LONG_WORD).map((part, i) => i % 2 === 0
    ? part
    : preact.h('span', {class: 'word'}, part.match(/[^_/:=,;(-]+[_/:=,;(-]*|[_/:=,;(-]+/g).map(piece)));
}

/** Content that stays the same DOM nodes when others of its list come or go. */
const keyed = (key, content) => preact.h(preact.Fragment, {key}, content);

const badge = word => el(`span.badge.${word}`, word.replace('no-change', 'no change'));
const cardHeading = (title, note) => el('h2', title, note && el('small', el('span.wide', ' · '), note));
const card = (title, note, ...body) => el('section.card', cardHeading(title, note), body);
const tile = (value, label) => el('div.card', el('b', value), el('span', label));

/** Unlike a disabled button, one that cannot be used just now keeps the focus. */
const button = (text, usable, action) =>
  el('button', {type: 'button', 'aria-disabled': String(!usable), onClick: event => usable && action(event)}, text);

/** A table from columns of the form [heading, classes, cell of a row]. Columns that are not there are skipped. */
function table(rows, columns, keyOf = row => row.id) {
  const cells = cellOf => columns.map(column => column && cellOf(column));
  return el('table',
    el('thead', el('tr', cells(([heading, classes]) => el(`th${classes}`, heading)))),
    el('tbody', rows.map(row => el('tr', {key: keyOf(row)}, cells(([, classes, cell]) => el(`td${classes}`, cell(row)))))));
}

/** The folded lists that the reader has opened, so that they are open again on the way back. */
const opened = new Set();

function folded(key, summary, content) {
  const onToggle = event => event.target.open ? opened.add(key) : opened.delete(key);
  return el('details', {open: opened.has(key), onToggle}, el('summary', summary), content);
}

const loading = what => el('p.faint.loading', {role: 'status'}, `Loading ${what}…`);
const notFound = (what, why) => [el('h1', `${what} not found`), el('p', why), el('p', el('a', {href: '#/'}, 'See all runs'))];
