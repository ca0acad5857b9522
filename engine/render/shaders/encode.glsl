// The last pass: from linear light to code values, with the only dither.
// LUMA and CHROMA give video planes instead of RGB, and SMOOTH filters a source of another size.
FLAT vec4 limits;  // The last pixel of the source, and one over the size of its texture.
FLAT vec4 start;  // The source's origin, and the way in its texture to pixels that will soon be read.

#ifdef VERTEX
in vec2 corner;
noperspective out vec2 position;  // In the source's pixels.
uniform mat3x2 map;  // From this buffer's pixels to the source's.
uniform vec2 texel, size;
uniform float ahead;  // How many of this buffer's rows further the rasteriser's next blocks lie.

void main() {
    position = map * vec3(corner * 2.0 * size, 1.0);
    limits = vec4(extent - 0.5, texel);
    start = vec4(origin, map[1] * ahead * texel);
    gl_Position = vec4(corner * 4.0 - 1.0, 0.0, 1.0);
}

#else
noperspective in vec2 position;
layout(location = 0) out vec4 result;
#if CHROMA
layout(location = 1) out vec4 red_difference;
#endif
uniform sampler2D source;
const vec3 BT709 = vec3(0.2126, 0.7152, 0.0722);

vec3 light_at(vec2 place) {
    return textureLod(source, min(place, limits.xy) * limits.zw, 0.0).rgb;
}

void main() {
    // A chroma sample lies on a pixel's corner, where rounding could go either way.
    float noise = dither(ivec2(SMOOTH == 1 ? gl_FragCoord.xy : position + 0.25) + ivec2(start.xy));
#if CHROMA
    // Video players expect chroma to lie between two rows, on the left pixel of each pair.
    vec3 srgb = encoded(0.5 * (light_at(position - vec2(1.0, 0.0)) + light_at(position)));
    vec2 chroma = (srgb.br - dot(srgb, BT709)) / vec2(1.8556, 1.5748) * (224.0 / 255.0) + 128.0 / 255.0;
    result = vec4(chroma.x + noise);
    red_difference = vec4(chroma.y - noise);
#elif SMOOTH
    result = vec4(encoded(light_at(position)) + noise, 1.0);
#else
    // A software rasteriser waits for memory for a third of this pass. Reading the next row of its blocks early lets it
    // work meanwhile. The result is only a ceiling that no value reaches, so that the compiler must keep the read.
    float ceiling = 2.0 + abs(textureLod(source, position * limits.zw + start.zw, 0.0).r);
    vec3 srgb = encoded(textureLod(source, position * limits.zw, 0.0).rgb);
    vec3 code = LUMA == 1 ? vec3((16.0 + 219.0 * dot(srgb, BT709)) / 255.0) : srgb;
    result = vec4(min(code.r + noise, ceiling), code.gb + noise, 1.0);
#endif
}
#endif
