// Long lists, a page at a time, and the controls that narrow them down.

/** Returns one page of the items, and the buttons that turn it. The address holds the page's number under this name. */
function paged(name, items, size) {
  const last = Math.max(1, Math.ceil(items.length / size));
  const page = Math.min(last, Math.max(1, parseInt(option(name), 10) || 1));
  const first = (page - 1) * size;
  const shown = items.slice(first, first + size);
  const turn = (text, to) => button(text, to !== page && to >= 1 && to <= last, event => {
    const list = event.currentTarget.closest('nav').parentElement;
    setOptions({[name]: to > 1 ? to : null});
    if (list.getBoundingClientRect().top < 0) list.scrollIntoView();
  });
  return [shown, last > 1 && el('nav.controls.pager', {'aria-label': 'Pages'},
    el('span.faint', `${figure(first + 1)}–${figure(first + shown.length)} of ${figure(items.length)}`),
    turn('First', 1), turn('Previous', page - 1), turn('Next', page + 1), turn('Last', last))];
}

/** A menu of choices of the form [value, text]. */
function menu(label, chosen, choices, onChoice) {
  return el('select', {'aria-label': label, value: chosen, onChange: event => onChoice(event.target.value)},
    choices.map(([value, text]) => preact.h('option', {key: value, value}, text)));
}

const searchField = (label, value, onText) =>
  el('input', {type: 'search', placeholder: label, 'aria-label': label, value, onInput: event => onText(event.target.value)});
