// Curves as ribbons, projected here so that their points can stay on the GPU while the camera moves.
PASSED vec3 shown_span;

#ifdef VERTEX
in vec3 before, here, after;
in vec4 in_form;  // Half-width, blur, the share of the way along, and the ribbon's edge (1 or -1).
in vec4 in_ink;
in float cap;  // -1 and 1 for the extra points beyond a curve's ends, else 0.
out vec4 form;  // Offset and half-width in sigmas, the share of the way along, and the end cap's fade.
out vec4 ink;
uniform mat4x3 camera;  // To homogeneous texels.
uniform float scale;  // Texels for one unit at the distance looked at.
uniform vec2 variance;  // What to add to the blur's, and the least it may be.
uniform vec3 span;  // Start, end, and one over the softness.
uniform float gain;

vec2 place(vec3 point) {
    vec3 seen = camera * vec4(point, 1.0);
    return seen.xy / max(seen.z, NEAREST);
}

void main() {
    float depth = (camera * vec4(here, 1.0)).z;
    vec2 size = in_form.xy * scale / max(depth, NEAREST);
    float sigma = sqrt(max(size.y * size.y + variance.x, variance.y));
    vec2 centre = place(here), back = centre - place(before), ahead = place(after) - centre;
    float shorter = min(length(back), length(ahead));
    back /= length(back) + 1e-6;
    ahead /= length(ahead) + 1e-6;
    vec2 heading = back + ahead;
    float straightness = length(heading);
    heading /= straightness + 1e-9;
    // A mitre keeps the width even round a corner.
    float mitre = dot(back, back) * dot(ahead, ahead) > 0.5 ? min(2.0 / (straightness + 1e-6), 3.0) : 1.0;
    float reach = size.x + STROKE_REACH * sigma;
    // On the inside of a tight bend the ribbon is squeezed, or it would fold over itself.
    float inward = (back.x * ahead.y - back.y * ahead.x) * in_form.w;
    float room = inward > 1e-4 ? max(0.8 * shorter / inward, size.x + 1.0) : reach;
    centre += vec2(-heading.y, heading.x) * min(reach, room) * mitre * in_form.w + heading * cap * 2.0 * sigma;
    form = vec4(in_form.w * reach / sigma, size.x / sigma, in_form.z, 1.0 - abs(cap));
    ink = depth > NEAREST ? in_ink * gain : vec4(0.0);
    shown_span = span;
    gl_Position = to_clip(centre);
}

#else
in vec4 form, ink;
out vec4 amount;

void main() {
    float shown = clamp(min(form.z - shown_span.x, shown_span.y - form.z) * shown_span.z, 0.0, 1.0);
    amount = ink * band(form.x, form.y) * shown * form.w * form.w;
}
#endif
