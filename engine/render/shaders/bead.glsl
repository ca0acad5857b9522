// One round picture from an atlas for each four vertices. Colours are square roots of light until the last line.
FLAT vec4 tone;  // The colour is tone.rgb + tone.a * texture.
FLAT vec2 edge;  // The reach over the width of the fading edge, and the opacity.

#ifdef VERTEX
in vec4 in_circle;  // The centre and the reach in pixels, and the edge's steepness.
in vec4 in_tile;  // The middle and the half-size of its picture in the atlas.
in vec4 in_offset;
in float in_opacity;
noperspective out vec4 local;  // In the square from -1 to 1, and in the atlas.
uniform float gain;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, (gl_VertexID >> 1) & 1) * 2.0 - 1.0;
    local = vec4(corner, in_tile.xy + corner * in_tile.zw);
    tone = in_offset;
    edge = vec2(in_circle.w, in_opacity * gain);
    gl_Position = to_clip(in_circle.xy + corner * in_circle.z);
}

#else
noperspective in vec4 local;
out vec4 result;
uniform sampler2D atlas;

void main() {
    float inside = clamp((1.0 - length(local.xy)) * edge.x, 0.0, 1.0);
    vec3 root = clamp(tone.rgb + tone.a * textureLod(atlas, local.zw, 0.0).rgb, 0.0, 1.0);
    result = vec4(root * root, 1.0) * (inside * inside * (3.0 - 2.0 * inside) * edge.y);
}
#endif
