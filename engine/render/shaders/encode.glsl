// The last pass: from linear light to code values, with the only dither.
// LUMA and CHROMA give video planes instead of RGB, and SMOOTH filters a source of another size.
FLAT vec4 axes, start;  // From this buffer's pixels to the source's. `start.zw` is the source's origin.
FLAT vec4 limits;  // The last pixel of the source, and one over the size of its texture.

#ifdef VERTEX
in vec2 corner;
uniform mat3x2 map;
uniform vec2 texel;

void main() {
    axes = vec4(map[0], map[1]);
    start = vec4(map[2], origin);
    limits = vec4(extent - 0.5, texel);
    gl_Position = vec4(corner * 4.0 - 1.0, 0.0, 1.0);
}

#else
layout(location = 0) out vec4 result;
#if CHROMA
layout(location = 1) out vec4 red_difference;
#endif
uniform sampler2D source;
const vec3 BT709 = vec3(0.2126, 0.7152, 0.0722);

vec3 light_at(vec2 position) {
    return textureLod(source, min(position, limits.xy) * limits.zw, 0.0).rgb;
}

void main() {
    vec2 position = gl_FragCoord.x * axes.xy + gl_FragCoord.y * axes.zw + start.xy;
    float noise = dither(ivec2(SMOOTH == 1 ? gl_FragCoord.xy : position) + ivec2(start.zw));
#if CHROMA
    // Video players expect chroma to lie between two rows, on the left pixel of each pair.
    vec3 srgb = encoded(0.5 * (light_at(position - vec2(1.0, 0.0)) + light_at(position)));
    vec2 chroma = (srgb.br - dot(srgb, BT709)) / vec2(1.8556, 1.5748) * (224.0 / 255.0) + 128.0 / 255.0;
    result = vec4(chroma.x + noise);
    red_difference = vec4(chroma.y - noise);
#elif SMOOTH
    result = vec4(encoded(light_at(position)) + noise, 1.0);
#else
    vec3 srgb = encoded(texelFetch(source, ivec2(position), 0).rgb);
    result = LUMA == 1 ? vec4((16.0 + 219.0 * dot(srgb, BT709)) / 255.0 + noise) : vec4(srgb + noise, 1.0);
#endif
}
#endif
