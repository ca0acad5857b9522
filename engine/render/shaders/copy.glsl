// Laying one render target over another, at the same size or at twice its own.
FLAT vec4 offset, factor;

#ifdef VERTEX
in vec2 corner;
noperspective out vec2 uv;
uniform vec4 map;  // Scale and offset from this buffer's texels to the source's coordinates.
// The output is base + slope * source, which blends onto a flat colour without reading it.
uniform vec4 base, slope;

void main() {
    offset = base;
    factor = slope;
    gl_Position = vec4(corner * to_clip_space.xy + to_clip_space.zw, 0.0, 1.0);
    uv = (gl_Position.xy * 0.5 + 0.5) * extent * map.xy + map.zw;
}

#else
noperspective in vec2 uv;
out vec4 result;
uniform sampler2D source;

void main() {
    result = offset + factor * textureLod(source, uv, 0.0);
}
#endif
