// Passes over a whole buffer.

#ifdef VERTEX
in vec2 corner;

void main() {
    gl_Position = vec4(corner * 4.0 - 1.0, 0.0, 1.0);
}

#else
out vec4 result;
uniform sampler2D source;
uniform vec4 map;  // Scale and offset from this buffer's texels to the source's.
uniform vec3 base, slope;  // Lets ink go straight onto a known ground, without blending.
uniform float weight;
uniform float step;  // One code value of the output.

void main() {
    vec2 place = gl_FragCoord.xy * map.xy + map.zw;
#if ENLARGE
    result = vec4(base + slope * textureLod(source, place, 0.0).rgb, 0.0);
#elif ENCODE
    vec3 light = clamp(texelFetch(source, ivec2(place), 0).rgb, 0.0, 1.0);
    // A fit of sRGB's curve in the fourth root, within one 16-bit code value, and quicker than pow in software.
    vec3 r = sqrt(sqrt(light));
    vec3 curve = -0.05962398 + r * (0.14037565 + r * (1.36300869 + r * (-0.84772923
        + r * (0.65268991 + r * (-0.31690405 + r * 0.06818655)))));
    vec3 srgb = mix(curve, 12.92 * light, lessThan(light, vec3(0.0031308)));
    // The R2 sequence by whole-picture position: even grain that stays still, and is the same in every tile.
    // It spans just under one code value, so a flat colour that the output can hold stays flat.
    uvec2 pixel = uvec2(ivec2(place) + ivec2(origin));
    float noise = float(int(pixel.x * 3242174889u + pixel.y * 2447445414u)) / 4294967296.0;
    result = vec4(srgb + noise * 0.96 * step, 1.0);
#else
    result = texelFetch(source, ivec2(place), 0) * weight;
#endif
}
#endif
