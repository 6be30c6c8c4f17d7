// Plays each <figure class="replay"> of the page. Names and notes are only ever set as text.
'use strict';

const CELL = 12;
const WAYS = [[-1, 0], [1, 0], [0, -1], [0, 1]];
const ARROWS = ['←', '→', '↑', '↓'];
const PACES = [0.25, 1, 2, 5];
const BURST_TICKS = 15;
const ALARM = '#ff7a6b';

function element(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

async function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'))).json();
}

// The index of the last of `ticks` that is not after `tick`, or -1.
function latest(ticks, tick) {
  let [low, high] = [0, ticks.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ticks[middle] <= tick) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

class Bot {
  constructor(track) {
    Object.assign(this, track);
    this.name = `${this.team} ${this.id}`;
    this.lastTick = this.moves.length - 1;
    this.points = new Uint16Array(2 * this.moves.length);
    let [x, y] = this.start;
    for (let tick = 0; tick <= this.lastTick; tick++) {
      const [dx, dy] = WAYS[this.heading(tick)];
      x += dx * this.stride(tick);
      y += dy * this.stride(tick);
      this.points.set([x, y], 2 * tick);
    }
  }

  heading(tick) { return Math.floor((this.moves.charCodeAt(tick) - 65) / 7); }
  stride(tick) { return (this.moves.charCodeAt(tick) - 65) % 7; }
  isGone(tick) { return this.fate !== null && tick >= this.lastTick; }

  // Where it is at a time between ticks, in cells.
  place(time) {
    const [from, to] = [Math.floor(time), Math.ceil(time)].map((tick) => 2 * Math.min(tick, this.lastTick));
    return [0, 1].map((axis) => (this.points[from + axis] + (this.points[to + axis] - this.points[from + axis]) * (time % 1)) / CELL);
  }

  // What was last said of it under this heading.
  said(what, tick) {
    const [ticks, values] = this.changes[what] ?? [[], []];
    return values[latest(ticks, tick)];
  }
}

class Painter {
  constructor(canvas, match, bots) {
    Object.assign(this, match.map, { canvas, bots, pen: canvas.getContext('2d') });
    [this.width, this.height] = [this.rows[0].length, this.rows.length];
    this.takenOn = new Map(match.taken.map(([x, y, tick]) => [`${x},${y}`, tick]));
    this.zoom = Math.max(1, Math.min(64, Math.floor(1400 / Math.max(this.width, this.height))));
    [canvas.width, canvas.height] = [this.width * this.zoom, this.height * this.zoom];
    canvas.closest('.player').style.setProperty('--shape', this.width / this.height);
    this.radius = Math.max(0.5, Math.min(7, 200 / Math.sqrt(bots.length)) / this.zoom);

    this.tiles = Object.assign(document.createElement('canvas'), { width: this.width, height: this.height });
    const pen = this.tiles.getContext('2d');
    pen.fillStyle = this.colours.floor;
    pen.fillRect(0, 0, this.width, this.height);
    pen.fillStyle = this.colours.wall;
    this.rows.forEach((row, y) => {
      for (const run of row.matchAll(/#+/g)) pen.fillRect(run.index, y, run[0].length, 1);
    });
  }

  paint(time, selected, mistakes) {
    const [pen, tick] = [this.pen, Math.floor(time)];
    pen.setTransform(this.zoom, 0, 0, this.zoom, 0, 0);
    pen.imageSmoothingEnabled = false;
    pen.lineJoin = pen.lineCap = 'round';
    pen.drawImage(this.tiles, 0, 0);
    this.paintGoals(tick);
    const living = this.bots.filter((bot) => !bot.isGone(tick));
    living.forEach((bot) => this.paintCone(bot, time));
    if (selected && !selected.isGone(tick)) this.paintPlan(selected, time);
    for (const team of ['defender', 'attacker']) {
      living.filter((bot) => bot.team === team).forEach((bot) => this.paintBot(bot, time));
    }
    for (const bot of this.bots.filter((bot) => bot.isGone(tick))) {
      const age = Math.min(1, (time - bot.lastTick) / BURST_TICKS);
      this.ring(bot.place(bot.lastTick), 0.5 + 0.3 * age, bot.fate === 'caught' ? ALARM : this.colours.accent, 1 - 0.7 * age);
    }
    living.forEach((bot) => this.paintLabel(bot, time));
    for (const { bot, made, best } of mistakes) {
      this.paintMove(bot.place(time), made, ALARM);
      this.paintMove(bot.place(time), best, 'white');
    }
  }

  // An arrow, or a ring for standing still.
  paintMove([x, y], way, colour) {
    if (way === null) return this.ring([x, y], 0.9, colour);
    const [dx, dy] = WAYS[way];
    const at = ([ahead, aside]) => [x + (dx * ahead - dy * aside) * this.radius, y + (dy * ahead + dx * aside) * this.radius];
    this.trace([[1.3, 0], [3, 0], [2.3, -0.6], [3, 0], [2.3, 0.6]].map(at));
    this.stroke(colour, 0.3 * this.radius);
  }

  trace(corners) {
    this.pen.beginPath();
    corners.forEach(([x, y]) => this.pen.lineTo(x, y));
  }

  disc([x, y], radius) {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
  }

  fill(colour, opacity = 1) {
    Object.assign(this.pen, { fillStyle: colour, globalAlpha: opacity }).fill();
    this.pen.globalAlpha = 1;
  }

  stroke(colour, width, opacity = 1) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width, globalAlpha: opacity }).stroke();
    this.pen.globalAlpha = 1;
  }

  ring(place, radius, colour, opacity = 1) {
    this.disc(place, 2 * this.radius * radius);
    this.stroke(colour, 0.14 * this.radius, opacity);
  }

  paintGoals(tick) {
    const left = this.loot.filter(([x, y]) => !(this.takenOn.get(`${x},${y}`) <= tick));
    for (const [x, y] of left.map(([x, y]) => [x + 0.5, y + 0.5])) {
      if (this.has_pellets) this.disc([x, y], 0.12);
      else this.trace([[x + 0.3, y], [x, y + 0.38], [x - 0.3, y], [x, y - 0.38]]);
      this.fill(this.colours.goals[1]);
    }
    for (const [x, y] of this.exits) {
      this.pen.beginPath();
      this.pen.rect(x + 0.1, y + 0.1, 0.8, 0.8);
      this.fill(this.colours.goals[0], left.length ? 0.15 : 0.7);
      this.stroke(this.colours.goals[0], 0.07);
    }
  }

  paintCone(bot, time) {
    const [range, degrees, colour] = bot.said('cone', Math.floor(time)) ?? [];
    if (!colour) return;
    const [[x, y], [dx, dy]] = [bot.place(time), WAYS[bot.heading(Math.ceil(time))]];
    const rim = Array.from({ length: degrees + 1 }, (_, nth) => {
      const angle = Math.atan2(dy, dx) + (nth - degrees / 2 + 0.1) * Math.PI / 180;
      const at = (length) => [x + Math.cos(angle) * length, y + Math.sin(angle) * length];
      const isFloor = ([x, y]) => this.rows[Math.floor(y)]?.[Math.floor(x)] === '.';
      let length = 0;
      while (length < range && isFloor(at(length))) length += 1 / 16;
      return at(length);
    });
    this.trace([[x, y], ...rim]);
    this.fill(colour, 0.22);
  }

  paintPlan(bot, time) {
    const [tick, inCells] = [Math.floor(time), (point) => point.map((points) => points / CELL)];
    for (const [figure, colour, ...at] of bot.said('drawings', tick) ?? []) {
      if (figure === 'mark') {
        this.ring(inCells(at), 0.6, colour);
      } else if (figure === 'line') {
        this.trace([inCells(at.slice(0, 2)), inCells(at.slice(2))]);
        this.stroke(colour, 0.16 * this.radius);
      } else {
        this.pen.beginPath();
        this.pen.rect(...at, 1, 1);
        this.fill(colour, 0.3);
      }
    }
    this.trace([bot.place(time), ...(bot.said('route', tick) ?? []).map(inCells)]);
    this.stroke(this.colours.accent, 0.2 * this.radius, 0.85);
    const target = bot.said('target', tick);
    if (target) this.ring(inCells(target), 0.6, this.colours.accent);
    this.ring(bot.place(time), 0.72, 'white');
  }

  // A bot spans -1 to 1 each way, and faces along x.
  paintBot(bot, time) {
    const [[dx, dy], isAttacker] = [WAYS[bot.heading(Math.ceil(time))], bot.team === 'attacker'];
    this.pen.save();
    this.pen.transform(dx * this.radius, dy * this.radius, -dy * this.radius, dx * this.radius, ...bot.place(time));
    if (isAttacker) this.trace([[1.05, 0], [-0.9, 0.92], [-0.58, 0], [-0.9, -0.92], [1.05, 0]]);
    else this.disc([0, 0], 0.9);
    this.fill(bot.said('colour', Math.floor(time)));
    for (const side of this.zoom < 6 ? [] : [-1, 1]) {
      if (isAttacker) {
        this.trace([[0.16, 0.15 * side], [-0.12, 0.29 * side]]);
        this.stroke(this.colours.dark, 0.17);
      } else {
        this.disc([0.3, 0.33 * side], 0.28);
        this.fill('white');
        this.disc([0.41, 0.31 * side], 0.15);
        this.fill(this.colours.dark);
      }
    }
    this.pen.restore();
  }

  paintLabel(bot, time) {
    const [pen, label, [x, y]] = [this.pen, bot.said('label', Math.floor(time)), bot.place(time)];
    if (!label) return;
    const size = 13 * this.canvas.width / this.canvas.clientWidth;
    pen.save();
    pen.resetTransform();
    Object.assign(pen, { font: `${size}px system-ui, sans-serif`, textAlign: 'center', lineWidth: size / 4 });
    Object.assign(pen, { strokeStyle: this.colours.dark, fillStyle: bot.said('colour', Math.floor(time)) });
    const half = pen.measureText(label).width / 2;
    const above = (y - this.radius) * this.zoom - size / 3;
    const at = [Math.min(Math.max(x * this.zoom, half), this.canvas.width - half), above < size ? (y + this.radius) * this.zoom + size : above];
    pen.strokeText(label, ...at);
    pen.fillText(label, ...at);
    pen.restore();
  }
}

class Player {
  constructor(figure, match) {
    Object.assign(this, { match, time: 0, isPlaying: false, isOnScreen: false });
    this.bots = match.bots.map((track) => new Bot(track));
    let sum = 0;
    this.notedTicks = match.noted.map((gap) => (sum += gap));
    const noted = this.bots.filter((bot) => bot.changes.reason);
    this.selected = noted.find((bot) => bot.team === figure.closest('[data-team]')?.dataset.team) ?? noted[0];

    const body = element(figure, 'div', { className: 'player' });
    const stage = element(body, 'div', { className: 'stage' });
    const canvas = element(stage, 'canvas', { tabIndex: 0, ariaLabel: 'The match. Space plays, and the arrow keys step.' });
    this.painter = new Painter(canvas, match, this.bots);
    this.addControls(element(stage, 'div', { className: 'controls' }));
    const list = element(body, 'ul', { className: 'notes' });
    this.cards = noted.map((bot) => this.addCard(list, bot));
    this.mistakes = (match.mistakes ?? []).map((it) => ({ ...it, bot: this.bots.find((bot) => bot.id === it.bot) }));
    if (match.mistakes) this.addMistakes(element(list, 'li', { className: 'mistakes' }));

    canvas.onclick = (click) => this.selectAt([click.offsetX, click.offsetY].map((at) => at * this.painter.width / canvas.clientWidth));
    canvas.onkeydown = (press) => {
      const act = { ' ': () => this.play(!this.isPlaying), ArrowLeft: () => this.step(-1), ArrowRight: () => this.step(1) }[press.key];
      if (act) press.preventDefault();
      act?.();
    };
    new IntersectionObserver((changes) => { this.isOnScreen = changes.at(-1).isIntersecting; }).observe(canvas);
    this.play(!matchMedia('(prefers-reduced-motion)').matches);
    requestAnimationFrame((now) => this.animate(now, now));
  }

  addControls(bar) {
    const button = (text, title, onclick) => element(bar, 'button', { textContent: text, title, ariaLabel: title, onclick });
    button('‹', 'Step back', () => this.step(-1));
    this.playButton = button('', 'Play or pause', () => this.play(!this.isPlaying));
    button('›', 'Step forward', () => this.step(1));
    this.track = element(bar, 'div', { className: 'track' });
    this.slider = element(this.track, 'input', { type: 'range', min: 0, max: this.match.ticks, ariaLabel: 'Tick' });
    this.slider.oninput = () => this.seek(Number(this.slider.value));
    this.clock = element(bar, 'output');
    this.pace = element(bar, 'select', { ariaLabel: 'Pace' });
    PACES.forEach((pace) => element(this.pace, 'option', { value: pace, textContent: `×${pace}`, selected: pace === 1 }));
  }

  addCard(list, bot) {
    const card = element(list, 'li', { onclick: () => this.select(bot) });
    const heading = element(card, 'button', { className: 'name', textContent: bot.name });
    element(card, 'small', { textContent: ` ${bot.strategy}` });
    return { bot, card, heading, reason: element(card, 'p'), details: element(card, 'small', { className: 'details' }) };
  }

  addMistakes(card) {
    element(card, 'small', { textContent: this.mistakes.length ? 'Mistakes: red is the move made, and white the best.' : 'The solver found no mistake.' });
    for (const { tick, bot, text } of this.mistakes) {
      const [title, onclick] = [`${bot.name}, ${text}`, () => { this.selected = bot; this.seek(tick); }];
      element(card, 'button', { className: bot.team, textContent: title, onclick });
      element(this.track, 'button', { className: bot.team, title, ariaLabel: title, onclick }).style.setProperty('--at', tick / this.match.ticks);
    }
  }

  play(isPlaying) {
    if (isPlaying && this.time >= this.match.ticks) this.time = 0;
    this.isPlaying = isPlaying;
    this.show();
  }

  seek(tick) {
    this.time = Math.min(Math.max(tick, 0), this.match.ticks);
    this.play(false);
  }

  step(ticks) { this.seek(Math.floor(this.time) + ticks); }

  select(bot) {
    this.selected = bot;
    this.show();
  }

  selectAt([x, y]) {
    const gap = (bot) => Math.hypot(bot.place(this.time)[0] - x, bot.place(this.time)[1] - y);
    const living = this.cards.map((card) => card.bot).filter((bot) => !bot.isGone(this.time));
    this.select(living.sort((one, other) => gap(one) - gap(other))[0]);
  }

  animate(now, before) {
    if (this.isPlaying && this.isOnScreen) {
      const ticks = Math.min(now - before, 250) / 1000 * this.match.map.ticks_per_second * this.pace.value;
      this.time = Math.min(this.time + ticks, this.match.ticks);
      this.isPlaying = this.time < this.match.ticks;
      this.show();
    }
    requestAnimationFrame((next) => this.animate(next, now));
  }

  show() {
    const tick = Math.floor(this.time);
    this.painter.paint(this.time, this.selected, this.mistakes.filter((mistake) => mistake.tick === this.time));
    this.slider.value = tick;
    this.clock.textContent = `tick ${tick}`;
    this.playButton.textContent = this.isPlaying ? 'Pause' : 'Play';
    const notedOn = this.notedTicks[latest(this.notedTicks, tick)];
    for (const { bot, card, heading, reason, details } of this.cards) {
      const said = (what) => bot.said(what, tick);
      card.classList.toggle('selected', bot === this.selected);
      heading.style.color = said('colour');
      const isOver = bot.isGone(tick) || tick === this.match.ticks && notedOn < tick;
      const end = bot.isGone(tick) ? `It ${bot.fate === 'caught' ? 'was caught' : 'escaped'} on tick ${bot.lastTick}.` : this.match.ending;
      reason.textContent = isOver ? end : `${notedOn < tick ? `On tick ${notedOn}: ` : ''}${said('reason') || 'It gives no reason.'}`;
      const scores = said('scores').flatMap((score, way) => (score === null ? [] : [`${ARROWS[way]} ${score}`]));
      const lines = [scores.length && `${said('score_label')}: ${scores.join('  ')}`, said('memory') && `memory: ${said('memory')}`];
      details.textContent = isOver ? '' : lines.filter(Boolean).join('\n');
    }
  }
}

for (const figure of document.querySelectorAll('figure.replay')) {
  unpack(figure.dataset.match).then((match) => new Player(figure, match)).catch((error) => {
    element(figure, 'p', { className: 'failure', textContent: `This browser cannot play the replay: ${error.message}` });
  });
}
