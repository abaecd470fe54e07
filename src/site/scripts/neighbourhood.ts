// On a narrow screen the diagram scrolls, and should open on the session that is being read.
const frame = document.querySelector('.descent .diagram');
const current = frame?.querySelector('[aria-current]');
if (frame && current) {
  frame.scrollLeft +=
    current.getBoundingClientRect().right - frame.getBoundingClientRect().right + 4;
}

export {};
