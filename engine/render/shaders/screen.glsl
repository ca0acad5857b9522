// Copying one buffer into another, or enlarging it.

#ifdef VERTEX
in vec2 corner;

void main() {
    gl_Position = vec4(corner * 4.0 - 1.0, 0.0, 1.0);
}

#else
out vec4 result;
uniform sampler2D source;
uniform vec4 map;  // Scale and offset from this buffer's texels to the source's coordinates.
uniform vec3 base, slope;  // Lets ink go straight onto a known ground, without blending.

void main() {
#if ENLARGE
    vec3 value = textureLod(source, gl_FragCoord.xy * map.xy + map.zw, 0.0).rgb;
#else
    vec3 value = texelFetch(source, ivec2(gl_FragCoord.xy), 0).rgb;
#endif
    result = vec4(base + slope * value, 0.0);
}
#endif
