// Shows the tiles. `tilewright tiles` rewrites this file, so put changes in index.html, where `map` is Leaflet's map.

const map = (() => {
  const LEVELS_PAST_DEEPEST = 3;
  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
  let shown, bounds, layer;
  let isFollowing = false;

  // A longitude is x in map pixels, and a latitude is y.
  const inBounds = ({ lat, lng }) =>
    L.latLng(clamp(lat, bounds.getSouth(), bounds.getNorth()), clamp(lng, bounds.getWest(), bounds.getEast()));
  // Leaflet's own limit is on the view's edges, which would move a link to a place near the map's edge.
  const BoundedMap = L.Map.extend({ _limitCenter: (center) => (bounds ? inBounds(center) : center) });
  const crs = L.extend({}, L.CRS.Simple);
  const map = new BoundedMap("map", { crs, minZoom: 0, maxBoundsViscosity: 1 });

  function addLabel(id, position) {
    const element = Object.assign(L.DomUtil.create("div", "label"), { id });
    Object.assign(L.control({ position }), { onAdd: () => element }).addTo(map);
    return element;
  }
  addLabel("title", "topright").textContent = document.title;
  const status = addLabel("pointer", "bottomleft");
  map.on("mousemove", ({ latlng }) => (status.textContent = `${Math.floor(latlng.lng)}, ${Math.floor(latlng.lat)}`));

  // The address is a link to what is shown: #zoom/x/y. Without one, the whole map is as large as fits.
  function followLink() {
    if (!shown) return;
    const { x: width, y: height } = map.getSize();
    const [, , mapWidth, mapHeight] = shown.region;
    const fitZoom = shown.fullZoom + Math.log2(Math.min(width / mapWidth, height / mapHeight));
    const numbers = location.hash.slice(1).split("/").map(parseFloat);
    const isLink = numbers.length === 3 && numbers.every(Number.isFinite);
    const [zoom, center] = isLink ? [numbers[0], [numbers[2], numbers[1]]] : [fitZoom, bounds.getCenter()];
    const { zoomSnap } = map.options;
    L.setOptions(map, { zoomSnap: 0, maxZoom: Math.max(shown.deepest + LEVELS_PAST_DEEPEST, Math.ceil(fitZoom)) });
    isFollowing = true;
    map.setView(center, zoom, { reset: true });
    isFollowing = false;
    L.setOptions(map, { zoomSnap });
  }
  addEventListener("hashchange", followLink);

  map.on("moveend", () => {
    if (!shown) return;
    const [zoom, center] = [map.getZoom(), inBounds(map.getCenter())];
    // A drag stops when the map's edge reaches the middle of the screen.
    const { x, y } = map.getSize().multiplyBy(2 ** (shown.fullZoom - zoom - 1));
    const [least, most] = [bounds.getSouthWest(), bounds.getNorthEast()];
    map.options.maxBounds = L.latLngBounds([least.lat - y, least.lng - x], [most.lat + y, most.lng + x]);
    map.getContainer().style.imageRendering = zoom < shown.deepest ? "auto" : "pixelated";
    // A pinch is not held to those bounds.
    const overshoot = map.project(center).subtract(map.project(map.getCenter()));
    if (Math.hypot(overshoot.x, overshoot.y) > 2) map.panBy(overshoot);
    if (isFollowing) return;
    history.replaceState(null, "", `#${+zoom.toFixed(3)}/${Math.round(center.lng)}/${Math.round(center.lat)}`);
  });

  // The settings file calls this. Each version's tiles have addresses of their own, so no cache can mix two.
  window.showTiles = (settings) => {
    if (JSON.stringify(settings) === JSON.stringify(shown)) return;
    const { region, fullZoom, deepest, extension, version, folder } = (shown = settings);
    const [left, top, width, height] = region;
    const scale = 2 ** -fullZoom;
    layer?.remove();
    crs.transformation = new L.Transformation(scale, -left * scale, scale, -top * scale);
    bounds = L.latLngBounds([top, left], [top + height, left + width]);
    followLink();
    const options = { bounds, maxZoom: Infinity, maxNativeZoom: deepest };
    layer = L.tileLayer(`${folder}{z}/{x}/{y}.${extension}?v=${version}`, options).addTo(map).bringToBack();
    // A page that stays open notices a new version when it next fetches tiles.
    layer.on("loading", loadSettings);
  };

  // A script loads from a file: address too, which fetch does not. The query gets it past every cache.
  function loadSettings() {
    const script = document.createElement("script");
    script.src = `tilewright-settings.js?${Math.random().toString(36).slice(2)}`;
    script.async = false;
    script.onload = script.onerror = () => {
      script.remove();
      if (!shown) status.textContent = "The map could not be loaded.";
    };
    document.head.append(script);
  }
  loadSettings();
  document.addEventListener("visibilitychange", () => document.hidden || loadSettings());
  return map;
})();
