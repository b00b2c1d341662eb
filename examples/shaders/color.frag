// Runs once for each pixel of a triangle, with a blend of the colours at its three corners.

precision mediump float;

varying vec3 vColor;

void main()
{
    gl_FragColor = vec4(vColor, 1.0);
}
