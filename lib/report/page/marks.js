// What Chart.js does not draw itself: error bars, bands, shading and colour maps.
"use strict";

// Okabe and Ito's colours, which stay distinct under colour blindness.
const palette = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333", "#8c6d31"];
const fixedColours = new Map([["warm-up", "#7d8795"], ["unreliable", "#c4321c"], ["interrupted", "#a0a8b3"]]);

function seriesColour(series, index) {
  return fixedColours.get(series.name) ?? palette[index % palette.length];
}

// From white through blue to near black, falling steadily in lightness.
function mapColour(fraction) {
  return `hsl(${190 + 55 * fraction}, 75%, ${99 - 84 * fraction}%)`;
}

function extent(values) {
  const finite = values.filter(Number.isFinite);
  return [finite.reduce((a, b) => Math.min(a, b), Infinity), finite.reduce((a, b) => Math.max(a, b), -Infinity)];
}

function shortNumber(value, digits = 10) {
  const rounded = Number(value.toPrecision(digits));
  const size = Math.abs(rounded);
  return size !== 0 && (size >= 1e6 || size < 1e-4) ? rounded.toExponential().replace("+", "") : String(rounded);
}

function cellWidth(points) {
  return points.length > 1 ? (points[points.length - 1] - points[0]) / (points.length - 1) : 1;
}

function withinPlot({ ctx, chartArea }, draw) {
  ctx.save();
  ctx.beginPath();
  ctx.rect(chartArea.left, chartArea.top, chartArea.width, chartArea.height);
  ctx.clip();
  draw();
  ctx.restore();
}

function drawWarmup({ ctx, chartArea, scales }) {
  ctx.fillStyle = "#7d879526";
  ctx.fillRect(chartArea.left, chartArea.top, scales.x.getPixelForValue(0) - chartArea.left, chartArea.height);
}

function drawLevel({ ctx, chartArea, scales }, [mean, error]) {
  const [top, middle, bottom] = [mean + error, mean, mean - error].map((y) => scales.y.getPixelForValue(y));
  ctx.fillStyle = "#d55e0038";
  ctx.fillRect(chartArea.left, top, chartArea.width, bottom - top);
  ctx.fillStyle = "#d55e00";
  ctx.fillRect(chartArea.left, middle - 0.5, chartArea.width, 1);
}

function drawBox({ ctx, scales }, [width, height]) {
  const [left, top] = [scales.x.getPixelForValue(-width / 2), scales.y.getPixelForValue(height / 2)];
  ctx.strokeStyle = "#566171";
  ctx.strokeRect(left, top, scales.x.getPixelForValue(width / 2) - left, scales.y.getPixelForValue(-height / 2) - top);
}

function drawMap({ ctx, scales }, series) {
  const [low, high] = extent([0, ...extent(series.value)]);
  const [width, height] = [cellWidth(series.x), cellWidth(series.y)];
  series.x.forEach((x, column) => series.y.forEach((y, row) => {
    const [left, right] = [x - width / 2, x + width / 2].map((edge) => scales.x.getPixelForValue(edge));
    const [top, bottom] = [y + height / 2, y - height / 2].map((edge) => scales.y.getPixelForValue(edge));
    ctx.fillStyle = mapColour((series.value[column * series.y.length + row] - low) / (high - low || 1));
    ctx.fillRect(left, top, right - left + 1, bottom - top + 1);
  }));
}

function drawColourScale({ ctx, chartArea }, series) {
  const [low, high] = extent([0, ...extent(series.value)]);
  const left = chartArea.right + 12;
  for (let step = 0; step < chartArea.height; step++) {
    ctx.fillStyle = mapColour(step / chartArea.height);
    ctx.fillRect(left, chartArea.bottom - step - 1, 12, 2);
  }
  ctx.save();
  ctx.fillStyle = Chart.defaults.color;
  ctx.font = `12px ${Chart.defaults.font.family}`;
  ctx.fillText(shortNumber(high, 2), left + 16, chartArea.top + 10);
  ctx.fillText(shortNumber(low, 2), left + 16, chartArea.bottom);
  ctx.translate(left + 28, chartArea.top + chartArea.height / 2);
  ctx.rotate(-Math.PI / 2);
  ctx.textAlign = "center";
  ctx.fillText(series.name, 0, 0);
  ctx.restore();
}

// A band along a line, and bars on anything else.
function drawErrors(chart, series, index) {
  const { ctx, scales } = chart;
  const spans = chart.getDatasetMeta(index).data
    .map((mark, at) => ({ x: mark.x, y: series.y[at], error: series.error[at] }))
    .filter(({ y, error }) => Number.isFinite(y) && Number.isFinite(error))
    .map(({ x, y, error }) => [x, scales.y.getPixelForValue(y + error), scales.y.getPixelForValue(y - error)]);
  ctx.beginPath();
  if (series.style === "line") {
    spans.forEach(([x, top]) => ctx.lineTo(x, top));
    spans.reverse().forEach(([x, , bottom]) => ctx.lineTo(x, bottom));
    ctx.fillStyle = seriesColour(series, index) + "40";
    ctx.fill();
    return;
  }
  for (const [x, top, bottom] of spans) {
    ctx.moveTo(x, top);
    ctx.lineTo(x, bottom);
    for (const end of [top, bottom]) {
      ctx.moveTo(x - 3.5, end);
      ctx.lineTo(x + 3.5, end);
    }
  }
  ctx.strokeStyle = series.style === "bars" ? "#1d2530" : seriesColour(series, index);
  ctx.lineWidth = 1.2;
  ctx.stroke();
}

function marksPlugin(figure) {
  const map = figure.series.find((series) => series.style === "map");
  return {
    id: "marks",
    beforeDraw({ ctx, width, height }) {
      ctx.fillStyle = "#fff";  // A saved picture would otherwise be transparent.
      ctx.fillRect(0, 0, width, height);
    },
    beforeDatasetsDraw: (chart) => withinPlot(chart, () => {
      if (figure.marksWarmup) drawWarmup(chart);
      if (figure.box.length > 1) drawBox(chart, figure.box);
      if (map) drawMap(chart, map);
    }),
    afterDatasetsDraw(chart) {
      if (map) drawColourScale(chart, map);
      withinPlot(chart, () => {
        if (figure.level.length > 0) drawLevel(chart, figure.level);
        figure.series.forEach((series, index) => {
          if (series.error.length > 0 && chart.isDatasetVisible(index)) drawErrors(chart, series, index);
        });
      });
    },
  };
}
