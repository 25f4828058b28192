// Plays the frames that replay/reel.rs packed. Nothing is simulated here.

/**
 * @typedef {{width: number, height: number, pace: number, stride: number, ends: boolean, scenery: number[],
 *   ticks: number[], captions: string[], frames: number[][]}} Film
 * @typedef {{span: [number, number], films: Film[]}} Seat
 * @typedef {{floor: string, inks: string[], ring: number, seats: Seat[]}} Reel
 */

/** A thinned film starts out fast enough to show this many frames a second. */
const SMOOTH = 8;

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} parent
 */
function find(selector, type, parent = document) {
  const element = parent.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/** @param {string} packed */
async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  /** @type {Reel} */
  const reel = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  for (const { frames } of reel.seats.flatMap((seat) => seat.films)) {
    frames.forEach((frame, index) => {
      const before = frames[index - 1] ?? [];
      for (let at = 0; at < Math.min(frame.length, before.length); at++) frame[at] += before[at];
    });
  }
  return reel;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[]} numbers
 * @param {number} scale
 */
function draw(pen, numbers, scale) {
  let at = 0;
  const next = () => numbers[at++] * scale;
  pen.lineCap = pen.lineJoin = "round";
  while (at < numbers.length) {
    const code = numbers[at++];
    pen.fillStyle = pen.strokeStyle = reel.inks[code >> 2];
    pen.beginPath();
    const kind = ["disc", "ring", "rect", "path"][code & 3];
    if (kind === "rect") {
      // On whole pixels, neighbours meet without a seam.
      const [left, top, right, bottom] = [next(), next(), next(), next()].map(Math.round);
      pen.fillRect(left, top, Math.max(right - left, 1), Math.max(bottom - top, 1));
    } else if (kind === "path") {
      const points = numbers[at++];
      pen.lineWidth = Math.max(next(), 1);
      for (let point = 0; point < points; point++) pen.lineTo(next(), next());
      pen.stroke();
    } else {
      pen.arc(next(), next(), Math.max(next(), 1), 0, 2 * Math.PI);
      pen.lineWidth = Math.max(reel.ring * Math.max(pen.canvas.width, pen.canvas.height), 1);
      if (kind === "ring") pen.stroke();
      else pen.fill();
    }
  }
}

/**
 * @param {Element} board
 * @param {Film} film
 */
function showBoard(board, film) {
  const canvas = find("canvas", HTMLCanvasElement, board);
  const pen = canvas.getContext("2d");
  if (!pen) return;
  const scale = (canvas.clientWidth * devicePixelRatio) / film.width;
  const [width, height] = [film.width, film.height].map((side) => Math.round(side * scale));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const frame = Math.max(film.ticks.findLastIndex((kept) => kept <= tick), 0);
  pen.fillStyle = reel.floor;
  pen.fillRect(0, 0, width, height);
  draw(pen, film.scenery, scale);
  draw(pen, film.frames[frame], scale);
  find("output", HTMLOutputElement, board).value = film.captions[frame];
  board.classList.toggle("over", film.ends && frame === film.ticks.length - 1);
}

function show() {
  slider.valueAsNumber = Math.floor(tick);
  boards.forEach((board, side) => showBoard(board, seat().films[side]));
}

function seat() {
  return reel.seats[seats.selectedIndex];
}

/** Shows how the chosen seat's games ended. */
function takeSeat() {
  const { span, films } = seat();
  [slider.min, slider.max] = span.map(String);
  player.style.setProperty("--shape", String(films[0].width / films[0].height));
  const least = Math.max(1, ...films.map((film) => (SMOOTH * film.stride) / film.pace));
  const fitting = [...speeds.options].findIndex((option) => Number(option.value) >= least);
  speeds.selectedIndex = fitting < 0 ? speeds.length - 1 : fitting;
  seek(span[1]);
}

/** @param {number} to */
function seek(to) {
  pause();
  tick = to;
  show();
}

function pause() {
  cancelAnimationFrame(request);
  request = 0;
  button.textContent = "Play";
}

function play() {
  const { span, films } = seat();
  if (tick >= span[1]) tick = span[0];
  button.textContent = "Pause";
  let before = performance.now();
  request = requestAnimationFrame(function advance() {
    // A hidden tab gets no frames, and its game waits.
    const seconds = Math.min((performance.now() - before) / 1000, 0.25);
    before = performance.now();
    tick = Math.min(tick + seconds * films[0].pace * Number(speeds.value), span[1]);
    show();
    if (tick < span[1]) request = requestAnimationFrame(advance);
    else pause();
  });
}

const player = find("#player", HTMLElement);
const button = find("#play", HTMLButtonElement);
const slider = find("#time", HTMLInputElement);
const speeds = find("#speed", HTMLSelectElement);
const seats = find("#seat", HTMLSelectElement);
const boards = [...player.querySelectorAll(".board")];
const reel = await unpack(player.dataset.reel ?? "");
let tick = 0;
/** The animation frame that is awaited, or 0 while paused. */
let request = 0;

button.addEventListener("click", () => (request ? pause() : play()));
slider.addEventListener("input", () => seek(slider.valueAsNumber));
seats.addEventListener("change", takeSeat);
addEventListener("resize", show);
takeSeat();
button.disabled = false;
