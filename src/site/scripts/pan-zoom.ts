// Zooming resizes the drawing and panning scrolls its frame. The wheel is left to the page.

const ZOOM_FACTOR = 1.3;
/** Of the drawing's natural size. */
const LARGEST_SCALE = 3;
/** In pixels. A shorter drag is a click. */
const SHORTEST_DRAG = 4;
const STEP = 60;
const ARROWS = new Map<string, [number, number]>([
  ['ArrowLeft', [-STEP, 0]],
  ['ArrowRight', [STEP, 0]],
  ['ArrowUp', [0, -STEP]],
  ['ArrowDown', [0, STEP]],
]);

/** Sets the drawing's width, and keeps what is in the middle of the frame there. */
function resize(frame: HTMLElement, drawing: SVGSVGElement, wanted: number): void {
  const natural = drawing.width.baseVal.value;
  const smallest = Math.min(natural, frame.clientWidth) / 2;
  const x = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
  const y = (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
  frame.style.height ||= `${frame.offsetHeight}px`;
  const width = Math.max(smallest, Math.min(wanted, natural * LARGEST_SCALE));
  Object.assign(drawing.style, { width: `${width}px`, minWidth: '0', maxWidth: 'none' });
  frame.scrollTo(
    x * frame.scrollWidth - frame.clientWidth / 2,
    y * frame.scrollHeight - frame.clientHeight / 2,
  );
}

/** Carries out a key or a button, and says whether it did anything. */
function act(frame: HTMLElement, drawing: SVGSVGElement, key: string): boolean {
  const { width } = drawing.getBoundingClientRect();
  const arrow = ARROWS.get(key);
  if (arrow) {
    const { scrollLeft, scrollTop } = frame;
    frame.scrollBy(...arrow);
    return frame.scrollLeft !== scrollLeft || frame.scrollTop !== scrollTop;
  }
  if (key === '+' || key === '=') resize(frame, drawing, width * ZOOM_FACTOR);
  else if (key === '-') resize(frame, drawing, width / ZOOM_FACTOR);
  else if (key === '0') {
    frame.style.height = '';
    Object.assign(drawing.style, { width: '', minWidth: '0', maxWidth: '' });
  } else return false;
  return true;
}

/** For a mouse. A finger scrolls the frame by itself. */
function panOnDrag(frame: HTMLElement): void {
  let start: { x: number; y: number; left: number; top: number } | undefined;
  frame.addEventListener('dragstart', (event) => event.preventDefault());
  frame.addEventListener('pointerdown', ({ pointerType, clientX: x, clientY: y }) => {
    const { scrollLeft: left, scrollTop: top } = frame;
    start = pointerType === 'mouse' ? { x, y, left, top } : undefined;
  });
  frame.addEventListener('pointermove', ({ buttons, pointerId, clientX, clientY }) => {
    if (buttons !== 1) start = undefined;
    if (!start) return;
    const [x, y] = [clientX - start.x, clientY - start.y];
    // Once captured, the pointer's click goes to the frame and not to the link under it.
    if (Math.hypot(x, y) >= SHORTEST_DRAG) frame.setPointerCapture(pointerId);
    frame.scrollTo(start.left - x, start.top - y);
  });
}

customElements.define(
  'pan-zoom',
  class extends HTMLElement {
    connectedCallback(): void {
      const frame = this.querySelector<HTMLElement>('.diagram');
      const drawing = frame?.querySelector('svg');
      if (!frame || !drawing) return;
      // A tree that is wider than its frame opens on its first session.
      const root = frame.querySelector('a')?.getBoundingClientRect();
      const { left, width } = frame.getBoundingClientRect();
      if (root) frame.scrollLeft += root.left + root.width / 2 - left - width / 2;
      panOnDrag(frame);
      for (const button of this.querySelectorAll('button'))
        button.addEventListener('click', () => act(frame, drawing, button.value));
      this.addEventListener('keydown', (event) => {
        if (event.ctrlKey || event.metaKey || event.altKey) return;
        if (act(frame, drawing, event.key)) event.preventDefault();
      });
    }
  },
);
