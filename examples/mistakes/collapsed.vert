// Meant to move the model up and to the right, but draws nothing. `clipspace explain cube collapsed.vert` says why.
void main()
{
    gl_Position = projectionMatrix * viewMatrix * modelMatrix * vec4(position, 1.0);
    gl_Position.x = 0.5;
    gl_Position.y = 0.5;
}
