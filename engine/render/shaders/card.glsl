// One textured rectangle in perspective: an image, or a part of a line of text.

#ifdef VERTEX
in vec2 corner;  // From 0 to 1.
out vec2 place;
uniform mat3 plane;  // From the card's own coordinates to homogeneous pixels.
uniform vec4 box;

void main() {
    place = mix(box.xy, box.zw, corner);
    vec3 seen = plane * vec3(place, 1.0);
    gl_Position = to_clip(seen.xy / seen.z) * seen.z;
}

#else
in vec2 place;
out vec4 amount;
uniform sampler2D first, second;
uniform vec4 first_map, second_map;  // Scale and offset from the card's coordinates to the texture's.
uniform vec4 tint;  // Linear colour, and opacity.
uniform float blend;  // Images: the second texture's share. Text: how light it is.
uniform float dye;  // 1 where ink takes light away.

vec4 decoded(vec4 texel) {
    return vec4(texel.rgb * texel.rgb, texel.a);
}

void main() {
    vec4 texel = texture(first, place * first_map.xy + first_map.zw);
#if TEXT
    // In linear light, pale letters swell and dark ones starve. This restores the weight they were drawn with.
    vec4 light = vec4(texel.r + (0.5 - blend) * 1.6 * texel.r * (1.0 - texel.r));
#elif BLURRED
    vec4 light = mix(decoded(texel), decoded(texture(second, place * second_map.xy + second_map.zw)), blend);
#else
    vec4 light = decoded(texel);
#endif
    light.rgb *= tint.rgb;
    amount = vec4(mix(light.rgb, light.a - light.rgb, dye), light.a) * tint.a;
}
#endif
