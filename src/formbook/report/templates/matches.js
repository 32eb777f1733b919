// Rating history. A line is named where it ends, so nobody has to match colours to a key.

const DAY = 24 * 3600 * 1000;
const YEAR = 365.25 * DAY;
const LABEL_HEIGHT = 16;
const AXIS_HEIGHT = 30;
const MOST_IN_BACKGROUND = 32;

const nameOn = (box) => box.parentElement.textContent;
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

// The page holds each team's ratings once, however many of its competitions the team is in.
let ratings;

function lineOf(box, style) {
  ratings ??= new Map(JSON.parse(document.querySelector("#rating-lines").textContent).map((it) => [it.team, it]));
  const { date = [], rating = [] } = ratings.get(nameOn(box)) ?? {};
  return { box, trace: { ...style, name: plain(nameOn(box)), x: date.map((day) => day * DAY), y: rating } };
}

function drawHistory(form, plot, figure) {
  const palette = figure.layout.template.layout.colorway;
  const lines = all("[name=team]", form).map((box) => lineOf(box, figure.data[0]));

  // A team keeps its colour for as long as it is chosen.
  function recolour() {
    for (const line of lines) if (!line.box.checked) line.colour = undefined;
    for (const line of lines.filter(({ box, colour }) => box.checked && !colour)) {
      const uses = palette.map((colour) => lines.filter((other) => other.colour === colour).length);
      line.colour = palette[uses.indexOf(Math.min(...uses))];
      line.box.parentElement.style.setProperty("--colour", line.colour);
    }
  }

  function redraw() {
    recolour();
    const dated = lines.filter(({ trace }) => trace.x.length);
    const end = Math.max(...dated.map(({ trace }) => trace.x.at(-1)));
    const first = Math.min(end - YEAR / 12, ...dated.map(({ trace }) => trace.x[0]));
    const start = Math.max(first, end - (Number(form.querySelector("[type=radio]:checked").value) || Infinity) * YEAR);
    const chosen = dated.filter(({ colour }) => colour);
    const others = dated.filter(({ colour }) => !colour && lines.length <= MOST_IN_BACKGROUND);
    const traces = [...others, ...chosen].map((line) => since(start, line));
    const range = span(traces.flatMap(({ y }) => y));
    const widest = 8 * Math.max(0, ...chosen.map(({ box }) => nameOn(box).length)) + 30;
    const margin = { t: 12, b: AXIS_HEIGHT, r: Math.min(widest, 230, 0.34 * plot.clientWidth) };
    const perPixel = (range[1] - range[0]) / (figure.layout.height - margin.t - margin.b);
    Plotly.react(plot, traces, {
      ...figure.layout,
      margin,
      showlegend: false,
      xaxis: { ...figure.layout.xaxis, range: [start, end].map(isoDay) },
      yaxis: { ...figure.layout.yaxis, range },
      annotations: labels(chosen, perPixel, margin.r),
    }, PLOT_OPTIONS);
  }

  let drawn;
  address.watch(() => {
    const chosen = `${address.get("teams")} ${address.get("years")}`;
    if (chosen !== drawn) redraw();
    drawn = chosen;
  });
}

// Plotly would read a number as a time in the reader's zone, which may be on the day before.
const isoDay = (time) => new Date(time).toISOString().slice(0, 10);

function since(start, { trace, colour }) {
  const from = Math.max(0, trace.x.findLastIndex((time) => time <= start));
  const line = { color: colour ?? "#e1e5ea", width: colour ? 2.2 : 1 };
  return { ...trace, x: trace.x.slice(from).map(isoDay), y: trace.y.slice(from), line };
}

function span(values) {
  const known = values.filter(Number.isFinite).sort((a, b) => a - b);
  const [low, high] = [known[0] ?? 0, known.at(-1) ?? 0];
  const room = 0.05 * (high - low) || 1;
  return [low - room, high + room];
}

// From the top down, each label moves only as far as it must to clear the one above.
function labels(chosen, perPixel, width) {
  const letters = Math.floor(width / 7) - 3;
  let ceiling = Infinity;
  return chosen.sort((a, b) => b.trace.y.at(-1) - a.trace.y.at(-1)).map(({ trace, box, colour }) => {
    const rows = wrapped(nameOn(box), letters);
    const y = Math.min(trace.y.at(-1), ceiling - (rows.length - 1) * LABEL_HEIGHT * perPixel / 2);
    ceiling = y - (rows.length + 1) * LABEL_HEIGHT * perPixel / 2;
    const text = `<span style="color:${colour}">●</span> ${rows.map(plain).join("<br>")}`;
    const font = { size: 12, weight: 600 };
    return { text, font, y, x: 1, xref: "paper", xanchor: "left", yanchor: "middle", align: "left", showarrow: false };
  });
}

// A name is never cut short, as two clubs may differ only in their last word.
function wrapped(name, letters) {
  const rows = [];
  for (const word of name.split(" ")) {
    if (rows.length && `${rows.at(-1)} ${word}`.length <= letters) rows.push(`${rows.pop()} ${word}`);
    else rows.push(word);
  }
  return rows;
}

// The chosen teams are kept in the address. A league that has none of them shows its best.
for (const form of all("form.history")) {
  const plot = form.querySelector(".plot");
  const boxes = all("[name=team]", form);
  plot.drawOwn = (figure) => drawHistory(form, plot, figure);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.querySelector(".teams").addEventListener("input", () => {
    const chosen = boxes.filter(({ checked }) => checked).map(({ value }) => value);
    address.go({ teams: chosen.join(" ") || "-" }, { replace: true });
  });
  address.watch(() => {
    const kept = (address.get("teams") ?? "").split(" ");
    const isOwn = kept[0] === "-" || boxes.some(({ value }) => kept.includes(value));
    for (const box of boxes) box.checked = isOwn ? kept.includes(box.value) : box.defaultChecked;
  });
}

// Searching a long list of teams.

for (const box of all(".searchable [type=search]")) {
  const list = box.closest(".searchable");
  const items = all("tbody tr, .teams label", list);
  const nameOf = (item) => all("th, .text, span:only-of-type", item).map((it) => it.textContent).join(" ");
  let shown = "";
  address.watch(() => {
    if (box.value === shown) return;
    shown = box.value;
    for (const item of items) item.hidden = !isFound(nameOf(item), shown);
    const found = items.filter(({ hidden }) => !hidden).length;
    list.querySelector("output").value = shown && `${found} of ${items.length}`;
  });
}
