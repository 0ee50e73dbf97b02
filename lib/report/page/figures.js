// Draws each <figure> from the JSON inside it; figures.hpp describes the fields.

function dataset(series, index) {
  const colour = seriesColour(series, index);
  const points = series.x.map((x, at) => ({ x, y: series.y[at] }));
  const marked = series.style === "points" || series.style === "joined" || points.length === 1;
  return {
    label: series.name || "done",
    data: { bars: series.y, map: [] }[series.style] ?? points,
    borderColor: colour,
    backgroundColor: series.style === "bars" ? colour + "b0" : colour,
    borderWidth: series.style === "joined" ? 1.5 : 1,
    borderJoinStyle: "round",
    showLine: series.style !== "points",
    pointRadius: marked ? 2.6 : 0,
    pointHitRadius: 4,
  };
}

// Room for the error bars, but not for the few huge ones at the noisy end of a curve.
function verticalRange(figure) {
  const errors = figure.series.flatMap((series) => series.error).filter(Number.isFinite).sort((a, b) => a - b);
  const [low, high] = extent(figure.series.flatMap((series) => series.y));
  const widest = Math.max((high - low) / 2, 3 * (errors[errors.length >> 1] ?? 0));
  const ends = figure.series.flatMap((series) => series.y.flatMap((y, at) => {
    const error = Math.min(series.error[at] ?? 0, widest);
    return Number.isFinite(y) ? [y - error, y + error] : [];
  }));
  const [mean, error] = figure.level;
  const [bottom, top] = extent([...ends, mean - error, mean + error]);
  if (!(bottom <= top)) return {};
  // A long curve that is never negative keeps its axis at zero, though its error band dips below.
  const floor = figure.series[0].style === "line" && low >= 0 ? 0 : -Infinity;
  return { suggestedMin: Math.max(bottom, floor), suggestedMax: top };
}

// Lines reach the edges; marks keep clear of them.
function horizontalRange(figure) {
  const [low, high] = extent(figure.series.flatMap((series) => series.x));
  const margin = figure.series[0].style === "line" ? 0 : 0.04 * (high - low);
  // However short the warm-up is, its shading is wide enough to see.
  const min = figure.marksWarmup ? Math.min(low - margin, -0.04 * high) : low - margin;
  return low < high ? { min, max: high + margin } : {};
}

// The same length for a unit on both axes.
function squareRanges(figure) {
  const spans = ["x", "y"].map((axis, index) => {
    const half = figure.box.length > 1 ? figure.box[index] / 2 : NaN;
    return extent([-half, half, ...figure.series.flatMap((series) => series[axis])]);
  });
  const [first] = figure.series;
  const widest = Math.max(...spans.map(([low, high]) => high - low)) || 1;
  const side = first.style === "map" ? widest + cellWidth(first.x) : 1.06 * widest;
  return spans.map(([low, high]) => ({ min: (low + high - side) / 2, max: (low + high + side) / 2 }));
}

// Ticks at the data's own values, which on a logarithmic axis are mostly powers of two.
function logarithmicAxis(figure) {
  const values = [...new Set(figure.series.flatMap((series) => series.x))].sort((a, b) => a - b);
  const stride = Math.ceil(values.length / 9);
  return {
    type: "logarithmic",
    min: values[0] / 1.15,
    max: values[values.length - 1] * 1.15,
    afterBuildTicks(axis) {
      axis.ticks = values.filter((_, at) => at % stride === 0).map((value) => ({ value }));
    },
    ticks: { callback: (value) => shortNumber(value, Number.isInteger(value) ? 10 : 3) },
  };
}

function axes(figure) {
  const [x, y] = [figure.xLabel, figure.yLabel].map((text) => ({
    title: { display: true, text },
    grid: { color: "#e9ecf1" },
    ticks: { callback: (value) => shortNumber(value), includeBounds: false, maxTicksLimit: 9, maxRotation: 0 },
  }));
  if (figure.square) {
    const [xRange, yRange] = squareRanges(figure);
    return { x: { ...x, ...xRange }, y: { ...y, ...yRange } };
  }
  Object.assign(y, verticalRange(figure), { beginAtZero: figure.fromZero });
  if (figure.series[0].style === "bars") return { x: { title: x.title, grid: { display: false } }, y };
  Object.assign(x, figure.logX ? logarithmicAxis(figure) : horizontalRange(figure));
  return { x, y };
}

// Pads the sides until the plot area is a square, with room for a map's colour scale.
const squarePlugin = {
  id: "square",
  beforeLayout(chart) {
    const [axisWidth, axisHeight, scaleWidth] = [58, 52, 64];
    const spare = chart.width - axisWidth - (chart.height - axisHeight);
    const right = Math.max(spare / 2, scaleWidth);
    const left = Math.max(spare - right, 0);
    chart.options.layout.padding = { left, right, top: left + right - spare, bottom: 0 };
  },
  afterInit(chart) {
    chart.options.scales.y.afterFit = (axis) => { axis.width = 58; };
    chart.options.scales.x.afterFit = (axis) => { axis.height = 52; };
  },
};

function tooltipText(figure, { datasetIndex, dataIndex }) {
  const { name, x, y, error } = figure.series[datasetIndex];
  const spread = Number.isFinite(error[dataIndex]) ? ` ± ${shortNumber(error[dataIndex], 2)}` : "";
  return `${name} (${shortNumber(x[dataIndex], 7)}, ${shortNumber(y[dataIndex], 7)}${spread})`;
}

function addSaveButton(element, chart, title) {
  const button = element.appendChild(document.createElement("button"));
  button.textContent = "Save PNG";
  button.addEventListener("click", () => {
    Object.assign(document.createElement("a"), { href: chart.toBase64Image(), download: `${title}.png` }).click();
  });
}

function drawFigure(element) {
  const figure = JSON.parse(element.querySelector("script").textContent);
  if (figure.series.length === 0) return;
  const [first] = figure.series;
  const chart = new Chart(element.querySelector("canvas"), {
    type: first.style === "bars" ? "bar" : "scatter",
    data: { labels: first.style === "bars" ? first.x : undefined, datasets: figure.series.map(dataset) },
    options: {
      animation: false,
      maintainAspectRatio: false,
      devicePixelRatio: Math.max(2, window.devicePixelRatio),
      scales: axes(figure),
      plugins: {
        legend: {
          display: figure.series.length > 1 && figure.series.length <= 12 && first.style !== "path",
          labels: { boxWidth: 10, boxHeight: 10 },
        },
        tooltip: { callbacks: { title: () => "", label: (item) => tooltipText(figure, item) } },
      },
    },
    plugins: figure.square ? [marksPlugin(figure), squarePlugin] : [marksPlugin(figure)],
  });
  addSaveButton(element, chart, figure.title);
}

// A large scan has hundreds of figures, so those in a folded section wait until it is opened.
function drawOpenFigures() {
  for (const element of document.querySelectorAll("figure:not(.drawn)")) {
    if (element.closest("details:not([open])")) continue;
    element.classList.add("drawn");
    drawFigure(element);
  }
}

Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
Chart.defaults.color = "#3a4452";
document.addEventListener("toggle", drawOpenFigures, true);
drawOpenFigures();
