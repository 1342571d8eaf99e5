import { lastUpTo } from "./numbers.js";

/** In units of the world. A body at rest trembles by less. */
const LEAST_TRAVEL = 0.05;

/**
 * Turns each frame's changes into each thing's history, so that any frame can be shown at once.
 * @template State
 * @param {Frame[]} frames @param {(frame: Frame) => Record<string, State | null> | undefined} changesOf
 */
function tracksOf(frames, changesOf) {
  /** @type {Map<string, Track<State>>} */
  const tracks = new Map();
  frames.forEach((frame, index) => {
    const changes = new Map(Object.entries(changesOf(frame) || {}));
    for (const name of frame.whole ? tracks.keys() : []) {
      if (!changes.has(name)) changes.set(name, null);
    }
    for (const [name, state] of changes) {
      const track = tracks.get(name) || { indexes: [], states: [] };
      if (state === (track.states[track.states.length - 1] ?? null)) continue;
      track.indexes.push(index);
      track.states.push(state);
      tracks.set(name, track);
    }
  });
  return tracks;
}

/**
 * The place in a track of the state that holds at a frame, or -1.
 * @param {Track<unknown>} track @param {number} index
 */
export function changeAt(track, index) {
  return lastUpTo(track.indexes, index, Number);
}

/**
 * @template State
 * @param {Track<State> | undefined} track @param {number} index
 */
export function stateAt(track, index) {
  return track?.states[changeAt(track, index)] ?? null;
}

/** @param {Pose | null} pose @returns {pose is Pose} */
export function isDrawable(pose) {
  return (
    pose !== null && [pose.position, pose.rotation, pose.size].every((part) => !part || part.every(Number.isFinite))
  );
}

/**
 * Whether frames are missing just before this one.
 * @param {Film} film @param {number} index
 */
export function followsGap({ frames }, index) {
  return index > 0 && frames[index].frame > frames[index - 1].frame + 1;
}

/**
 * The last kept frame that is not after this number.
 * @param {Film} film @param {number} number
 */
export function indexOfFrame({ frames }, number) {
  const index = lastUpTo(frames, number, ({ frame }) => frame);
  return Math.max(0, index);
}

/**
 * The history of something that a frame names only when it has changed.
 * @template State
 * @param {Frame[]} frames @param {(frame: Frame) => State | undefined} stateOf
 */
function trackOf(frames, stateOf) {
  /** @type {Track<State>} */
  const track = { indexes: [], states: [] };
  frames.forEach((frame, index) => {
    const state = stateOf(frame);
    if (state === undefined || state === track.states[track.states.length - 1]) return;
    track.indexes.push(index);
    track.states.push(state);
  });
  return track;
}

/**
 * The indexes of the first frame of this frame's scene, and of the next scene's.
 * @param {Film} film @param {number} index
 */
export function sceneAround({ scenes, frames }, index) {
  const place = changeAt(scenes, index);
  return [scenes.indexes[place] ?? 0, scenes.indexes[place + 1] ?? frames.length];
}

/**
 * One number of an object's position or velocity, through the whole trace.
 * @param {Track<Pose>} track @param {"position" | "velocity"} part @param {number} axis @returns {Track<string>}
 */
export function axisTrack({ indexes, states }, part, axis) {
  return { indexes, states: states.map((pose) => pose && String((pose[part] ?? [0, 0, 0])[axis] ?? "nan")) };
}

/** @param {Track<Pose>} track */
function reachOf(track) {
  const positions = track.states.filter(isDrawable).map(({ position }) => position);
  return [0, 1, 2].map((axis) =>
    positions.reduce((far, at) => Math.max(far, Math.abs(at[axis] - positions[0][axis])), 0),
  );
}

/** @param {TraceData} trace @returns {Film} */
export function filmOf(trace) {
  const objects = tracksOf(trace.frames, (frame) => frame.objects);
  const reaches = [...objects]
    .map(([id, track]) => ({ id, reach: reachOf(track), body: track.states.some((pose) => pose?.body) }))
    .filter(({ reach }) => Math.hypot(...reach) > LEAST_TRAVEL)
    .sort((a, b) => Number(b.body) - Number(a.body) || Math.hypot(...b.reach) - Math.hypot(...a.reach));
  return {
    ...trace,
    objects,
    values: tracksOf(trace.frames, (frame) => frame.values),
    fields: tracksOf(trace.frames, (frame) => frame.fields),
    widgets: tracksOf(trace.frames, (frame) => frame.widgets),
    scenes: trackOf(trace.frames, (frame) => frame.scene),
    windows: trackOf(trace.frames, (frame) => frame.window),
    movers: reaches.map(({ id }) => id),
    bare: ![...objects.values()].some(({ states }) => states.some((pose) => pose?.body || pose?.shape)),
    travel: [0, 1, 2].map((axis) => reaches.reduce((sum, { reach }) => sum + reach[axis], 0)),
  };
}
