// Draws the scene that engine/output/web_page.cpp packs into the page, with WebGL 2. Text goes only through textContent.
"use strict";

// A table's columns come as differences.
function columnsOf(table) {
  return table.map((steps) => {
    let sum = 0;
    return Float64Array.from(steps, (step) => (sum += step));
  });
}

function interleaved(columns, Type) {
  const rows = new Type(columns.length * columns[0].length);
  columns.forEach((column, c) => column.forEach((value, r) => (rows[r * columns.length + c] = value)));
  return rows;
}

// Quaternions are x, y, z, w.
const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const plus = (a, b, times = 1) => a.map((value, n) => value + times * b[n]);
const inverse = (q) => [-q[0], -q[1], -q[2], q[3]];
const turned = (q, v) => plus(v, cross(q, plus(cross(q, v), v, q[3])), 2);
function product(p, q) {
  const both = [...plus(plus(cross(p, q), q, p[3]), p, q[3]), p[3] * q[3] - dot(p, q)];
  return both.map((value) => value / Math.hypot(...both));
}

const VIEW = `#version 300 es
precision highp float;
precision highp int;
uniform vec4 turn;
uniform vec3 target;
uniform vec2 half_view;
uniform float to_target, perspective, slab, depth;
vec3 turned(vec3 v) { return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v); }
vec4 projected(vec3 place) {
  float w = 1.0 - perspective * place.z / to_target;
  return vec4(place.xy / half_view, -place.z / depth * min(w, 1.0), w);
}
`;

const OUTPUTS = "vec3 place; OUT vec3 normal; OUT vec4 colour; OUT float value; OUT float is_cut; flat OUT float atom;";
const varyings = (way) => `${way} ${OUTPUTS.replaceAll("OUT", way)}`;

const MESH_VERTEX = `${VIEW}${varyings("out")}
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 rgb;
layout(location = 2) in vec2 value_and_atom;
layout(location = 3) in vec3 outwards;
uniform float opacity;
void main() {
  place = turned(position - target);
  normal = turned(outwards);
  colour = vec4(rgb / 255.0, opacity);
  value = value_and_atom.x;
  atom = value_and_atom.y;
  is_cut = 1.0;
  gl_Position = projected(place);
}`;

// One shape serves all sticks: two half spheres, with the two halves of a tube between them.
const STICK_VERTEX = `${VIEW}${varyings("out")}
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec2 codes;
layout(location = 3) in vec3 radius_uncut_opacity;
layout(location = 4) in vec2 atoms;
layout(location = 5) in vec4 shape;
uniform float no_value;
void main() {
  vec3 axis = from == to ? vec3(0.0, 0.0, 1.0) : normalize(to - from);
  vec3 across = normalize(cross(axis, abs(axis.x) < 0.9 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
  vec3 outwards = mat3(across, cross(axis, across), axis) * shape.xyz;
  int end = shape.w < 0.5 ? 0 : 1;
  int code = int(codes[end]);
  place = turned(mix(from, to, shape.w) + outwards * radius_uncut_opacity.x - target);
  normal = turned(outwards);
  colour = vec4(vec3(code >> 16, code >> 8 & 255, code & 255) / 255.0, radius_uncut_opacity.z / 100.0);
  value = no_value;
  atom = atoms[end];
  is_cut = 1.0 - radius_uncut_opacity.y;
  gl_Position = projected(place);
}`;

const SHADE = `${VIEW}${varyings("in")}
uniform vec3 background;
uniform float cue, is_capped, is_flat;
out vec4 pixel;
void main() {
  if (is_cut > 0.5 && place.z > slab) discard;
  bool is_cap = is_capped > 0.5 && !gl_FrontFacing;
  vec3 facing = is_cap || is_flat > 0.5 ? vec3(0.0, 0.0, 1.0) : normalize(gl_FrontFacing ? normal : -normal);
  float light = 0.46 + 0.26 * max(facing.z, 0.0) + 0.42 * max(dot(facing, vec3(-0.38, 0.52, 0.765)), 0.0);
  float gloss = 0.18 * pow(max(dot(facing, vec3(-0.202, 0.277, 0.939)), 0.0), 32.0);
  vec3 lit = is_cap ? vec3(0.76, 0.75, 0.72) : is_flat > 0.5 ? colour.rgb : colour.rgb * light + gloss;
  float faded = is_cap ? 0.0 : cue * clamp(-place.z / min(half_view.x, half_view.y), 0.0, 1.0);
  pixel = vec4(mix(lit, background, faded), colour.a);
}`;

const PICK = `${VIEW}${varyings("in")}
uniform float is_capped;
out ivec4 pixel;
void main() {
  if (is_cut > 0.5 && place.z > slab) discard;
  pixel = is_capped > 0.5 && !gl_FrontFacing ? ivec4(0) : ivec4(round(value), atom, 1, 0);
}`;

function stickShape() {
  const sides = 10;
  const rings = [-90, -60, -30, 0].map((degrees) => [degrees, 0]);
  rings.push([0, 0.499], [0, 0.501], ...[0, 30, 60, 90].map((degrees) => [degrees, 1]));
  const corner = (ring, side) => {
    const [latitude, longitude] = [(rings[ring][0] * Math.PI) / 180, (2 * Math.PI * side) / sides];
    const across = Math.cos(latitude);
    return [across * Math.cos(longitude), across * Math.sin(longitude), Math.sin(latitude), rings[ring][1]];
  };
  const corners = [];
  for (let ring = 1; ring < rings.length; ++ring)
    for (let side = 0; side < sides; ++side)
      for (const [up, on] of [[-1, 0], [-1, 1], [0, 1], [-1, 0], [0, 1], [0, 0]]) corners.push(...corner(ring + up, side + on));
  return new Float32Array(corners);
}

function normalsOf(x, y, z, corners) {
  const normals = new Float32Array(3 * x.length);
  const at = (v) => [x[v], y[v], z[v]];
  for (let n = 0; n < corners.length; n += 3) {
    const first = at(corners[n]);
    const normal = cross(plus(at(corners[n + 1]), first, -1), plus(at(corners[n + 2]), first, -1));
    for (let k = 0; k < 9; ++k) normals[3 * corners[n + Math.floor(k / 3)] + (k % 3)] += normal[k % 3];
  }
  return normals;
}

class Viewer {
  constructor(scene, canvas) {
    Object.assign(this, { scene, canvas, gl: canvas.getContext("webgl2", { alpha: false, preserveDrawingBuffer: true }) });
    if (!this.gl) throw new Error("This browser has no WebGL 2.");
    this.reset();
    this.programs = [SHADE, PICK].map((fragment) => [MESH_VERTEX, STICK_VERTEX].map((vertex) => this.link(vertex, fragment)));
    this.panels = scene.panels.map((panel) =>
      panel.sides.flatMap((side) => [...side.meshes.map((mesh) => this.uploadMesh(side, mesh)), ...this.uploadSticks(side)]),
    );
    const gl = this.gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, (this.picked = gl.createFramebuffer()));
    for (const [format, attachment] of [[gl.RGBA32I, gl.COLOR_ATTACHMENT0], [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT]]) {
      const buffer = gl.createRenderbuffer();
      gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
      gl.renderbufferStorage(gl.RENDERBUFFER, format, 1, 1);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
    }
  }

  reset() {
    Object.assign(this, { turn: this.scene.turn, target: this.scene.target, zoom: 1 });
  }

  link(vertex, fragment) {
    const gl = this.gl;
    const program = gl.createProgram();
    for (const [kind, source] of [[gl.VERTEX_SHADER, vertex], [gl.FRAGMENT_SHADER, fragment]]) {
      const shader = gl.createShader(kind);
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(gl.getShaderInfoLog(shader));
      gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) throw new Error(gl.getProgramInfoLog(program));
    return program;
  }

  attribute(location, size, values, divisor = 0) {
    const gl = this.gl;
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ARRAY_BUFFER, values, gl.STATIC_DRAW);
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, size, gl.FLOAT, false, 0, 0);
    gl.vertexAttribDivisor(location, divisor);
  }

  // Each group of columns becomes an attribute. `lengths` are the columns that are in steps of an ångström.
  uploadColumns(table, groups, lengths, divisor) {
    const columns = columnsOf(table).map((column, c) =>
      lengths.includes(c) ? column.map((steps) => steps / this.scene.steps_per_angstrom) : column,
    );
    const array = this.gl.createVertexArray();
    this.gl.bindVertexArray(array);
    let first = 0;
    groups.forEach((size, location) =>
      this.attribute(location, size, interleaved(columns.slice(first, (first += size)), Float32Array), divisor),
    );
    return { array, columns };
  }

  uploadMesh(side, mesh) {
    const gl = this.gl;
    const { array, columns } = this.uploadColumns(mesh.vertices, [3, 3, 2], [0, 1, 2], 0);
    const corners = interleaved(columnsOf(mesh.triangles), Uint32Array);
    this.attribute(3, 3, normalsOf(...columns.slice(0, 3), corners));
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, corners, gl.STATIC_DRAW);
    const draw = () => gl.drawElements(gl.TRIANGLES, corners.length, gl.UNSIGNED_INT, 0);
    return { side, array, draw, program: 0, name: mesh.name, opacity: mesh.opacity };
  }

  uploadSticks(side) {
    if (side.sticks.length === 0) return [];
    const { array, columns } = this.uploadColumns(side.sticks, [3, 3, 2, 3, 2], [0, 1, 2, 3, 4, 5, 8], 1);
    const shape = stickShape();
    this.attribute(5, 4, shape);
    const count = columns[0].length;
    const draw = () => this.gl.drawArraysInstanced(this.gl.TRIANGLES, 0, shape.length / 4, count);
    return [{ side, array, draw, program: 1, name: "sticks", opacity: 1 }];
  }

  // Half the width and height of a panel, in Å at the target.
  halfView() {
    const aspect = this.canvas.width / this.panels.length / this.canvas.height;
    const half = this.scene.half_side / this.zoom / Math.min(aspect, 1);
    return [half * aspect, half];
  }

  drawShape(shape, picks) {
    const { gl, scene } = this;
    const program = this.programs[picks ? 1 : 0][shape.program];
    gl.useProgram(program);
    const uniforms = {
      turn: this.turn,
      target: this.target,
      half_view: this.halfView(),
      to_target: [scene.distance / this.zoom],
      perspective: [scene.is_orthographic ? 0 : 1],
      slab: [scene.slab ?? 1e9],
      depth: [4 * scene.distance + 1000],
      opacity: [shape.opacity],
      no_value: [scene.no_value],
      background: this.background(),
      cue: [scene.has_depth_cue && shape.name !== "slice" ? 0.4 : 0],
      is_capped: [scene.slab !== null && shape.name === "surface" && shape.opacity === 1 ? 1 : 0],
      is_flat: [shape.name === "slice" || shape.name === "membrane" ? 1 : 0],
    };
    for (const [name, value] of Object.entries(uniforms)) gl[`uniform${value.length}fv`](gl.getUniformLocation(program, name), value);
    shape.name === "membrane" ? gl.enable(gl.CULL_FACE) : gl.disable(gl.CULL_FACE);
    gl.bindVertexArray(shape.array);
    shape.draw();
  }

  background() {
    return this.scene.is_dark ? [0.055, 0.067, 0.094] : [1, 1, 1];
  }

  // Of the translucent surfaces, only the nearest is blended in, so no triangles need sorting.
  draw() {
    const { gl, canvas } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.clearColor(...this.background(), 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    const width = canvas.width / this.panels.length;
    const isSheet = (shape) => shape.name === "slice" || shape.name === "membrane";
    this.panels.forEach((shapes, n) => {
      gl.viewport(n * width, 0, width, canvas.height);
      const drawAll = (test) => shapes.filter(test).forEach((shape) => this.drawShape(shape, false));
      drawAll((shape) => shape.opacity === 1);
      gl.depthMask(false);
      drawAll((shape) => shape.opacity < 1 && isSheet(shape));
      gl.depthMask(true);
      for (const paints of [false, true]) {
        gl.colorMask(paints, paints, paints, paints);
        drawAll((shape) => shape.opacity < 1 && !isSheet(shape));
      }
    });
    this.drawLabels();
  }

  drawLabels() {
    const svg = document.querySelector("svg");
    const [width, height] = [this.canvas.clientWidth / this.panels.length, this.canvas.clientHeight];
    const half = this.halfView();
    const add = (tag, attributes) => {
      const element = svg.appendChild(document.createElementNS(svg.namespaceURI, tag));
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      return element;
    };
    svg.replaceChildren();
    const taken = [];
    this.scene.panels.forEach((panel, n) => {
      const onScreen = (point) => {
        const [x, y, z] = turned(this.turn, plus(point, this.target, -1));
        const w = this.scene.is_orthographic ? 1 : 1 - (z * this.zoom) / this.scene.distance;
        return [(n + 0.5 + x / w / half[0] / 2) * width, (0.5 - y / w / half[1] / 2) * height];
      };
      for (const label of panel.sides.flatMap((side) => side.labels)) {
        const [from, to] = [onScreen(label.from), onScreen(label.to)];
        const middle = plus(from, plus(to, from, -1), 0.5);
        const away = plus(middle, [(n + 0.5) * width, height / 2 + 1], -1);
        // It leads outwards, or as near to that as leaves it clear of the labels before it.
        const angles = [0, 0.7, -0.7, 1.4, -1.4, 2.2, -2.2, 3].map((turn) => Math.atan2(away[1], away[0]) + turn);
        const places = angles.map((angle) => plus(middle, [Math.cos(angle), Math.sin(angle)], 44));
        const isClear = ([x, y]) => taken.every((other) => Math.abs(other[0] - x) > 70 || Math.abs(other[1] - y) > 18);
        const at = label.offset ? plus(middle, [label.offset[0], -label.offset[1]], 16) : (places.find(isClear) ?? places[0]);
        taken.push(at);
        add("line", { x1: from[0], y1: from[1], x2: to[0], y2: to[1], "stroke-dasharray": "4 3" });
        add("line", { x1: middle[0], y1: middle[1], x2: (middle[0] + 2 * at[0]) / 3, y2: (middle[1] + 2 * at[1]) / 3 });
        add("text", { x: at[0], y: at[1] }).textContent = label.text;
      }
    });
  }

  // The words for what is at a place of the canvas. Each side's shapes are drawn into a picture of that one pixel.
  read(x, y) {
    const { gl, canvas } = this;
    const width = canvas.width / this.panels.length;
    const panel = Math.min(Math.floor((x * devicePixelRatio) / width), this.panels.length - 1);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.picked);
    gl.disable(gl.BLEND);
    gl.viewport(Math.round(panel * width - x * devicePixelRatio), Math.round(y * devicePixelRatio - canvas.height), width, canvas.height);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    let words = "";
    for (const side of this.scene.panels[panel].sides) {
      gl.clearBufferiv(gl.COLOR, 0, [0, 0, 0, 0]);
      for (const shape of this.panels[panel])
        if (shape.side === side && shape.name !== "membrane" && !shape.name.endsWith("isosurface")) this.drawShape(shape, true);
      const pixel = new Int32Array(4);
      gl.readPixels(0, 0, 1, 1, gl.RGBA_INTEGER, gl.INT, pixel);
      const [steps, atom, isHit] = pixel;
      if (!isHit) continue;
      const value = steps * side.value_step;
      const figure = `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(Math.max(0, -Math.ceil(Math.log10(side.value_step))))} ${side.unit}`;
      const hasValue = steps < 0.6 * this.scene.no_value;
      words = !hasValue ? (side.names[atom] ?? "") : atom < 0 ? `On the slice: ${figure}` : `${side.surface_words} ${side.names[atom]}: ${figure}`;
    }
    return words;
  }

  // Movements are in heights of the canvas.
  orbit(right, down) {
    const reach = Math.hypot(right, down);
    const sine = Math.sin(2 * reach) / reach;
    if (reach > 0) this.turn = product([down * sine, right * sine, 0, Math.cos(2 * reach)], this.turn);
  }

  pan(right, down) {
    this.target = plus(this.target, turned(inverse(this.turn), [right, -down, 0]), -2 * this.halfView()[1]);
  }

  scale(factor) {
    this.zoom = Math.min(Math.max(this.zoom * factor, 0.05), 50);
  }
}

function addElement(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function writeLettering(scene) {
  document.title = scene.panels[0].title || "molvolt";
  document.body.className = scene.is_dark ? "dark" : "";
  document.getElementById("caption").textContent = scene.caption;
  for (const panel of scene.panels) {
    const heading = addElement(document.getElementById("titles"), "div");
    addElement(heading, "b", panel.title);
    addElement(heading, "span", panel.caption);
  }
  for (const key of scene.keys) {
    const box = addElement(document.getElementById("keys"), "div", key.title, "key");
    const share = (n) => `${(100 * n) / key.colours.length}%`;
    const stops = key.is_stepped ? key.colours.map((colour, n) => `${colour} ${share(n)} ${share(n + 1)}`) : key.colours;
    addElement(box, "div", "", "bar").style.background = `linear-gradient(to right, ${stops})`;
    const ticks = addElement(box, "div", "", "ticks");
    if (key.is_stepped) ticks.style.justifyContent = "space-around";
    for (const label of key.labels) addElement(ticks, "span", label);
  }
}

// One pointer turns, or with Shift or another button pans. Two fingers zoom.
function followPointers(viewer, canvas, reading) {
  let isAsked = false;
  const redraw = () => {
    if (!isAsked) requestAnimationFrame(() => ((isAsked = false), viewer.draw()));
    isAsked = true;
  };
  const held = new Map();
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, [event.offsetX, event.offsetY]);
    reading.textContent = viewer.read(event.offsetX, event.offsetY);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => held.delete(event.pointerId);
  canvas.onpointermove = (event) => {
    const [now, before] = [[event.offsetX, event.offsetY], held.get(event.pointerId)];
    if (!before) return void (reading.textContent = viewer.read(...now));
    held.set(event.pointerId, now);
    const other = [...held.values()].find((place) => place !== now);
    const movement = plus(now, before, -1).map((pixels) => pixels / canvas.clientHeight);
    if (other) viewer.scale((Math.hypot(...plus(now, other, -1)) + 1) / (Math.hypot(...plus(before, other, -1)) + 1));
    else if (event.shiftKey || event.buttons > 1) viewer.pan(...movement);
    else viewer.orbit(...movement);
    redraw();
  };
  canvas.onwheel = (event) => {
    event.preventDefault();
    viewer.scale(1.12 ** -Math.sign(event.deltaY));
    redraw();
  };
  canvas.ondblclick = () => (viewer.reset(), redraw());
  canvas.oncontextmenu = (event) => event.preventDefault();
  new ResizeObserver(redraw).observe(canvas);
}

async function start() {
  const packed = Uint8Array.from(atob(document.getElementById("scene").textContent), (letter) => letter.charCodeAt(0));
  const scene = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  writeLettering(scene);
  const canvas = document.querySelector("canvas");
  const viewer = new Viewer(scene, canvas);
  viewer.draw();
  followPointers(viewer, canvas, document.getElementById("reading"));
  document.body.dataset.state = "drawn";
}

start().catch((error) => {
  document.getElementById("reading").textContent = `The picture cannot be shown: ${error.message}`;
  document.body.dataset.state = "failed";
});
