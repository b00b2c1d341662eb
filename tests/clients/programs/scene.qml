// Qt Quick: gradients, text, clipping with the stencil buffer, and a layer.
import QtQuick
import QtQuick.Window

Window {
    width: 400; height: 300; visible: true; color: "#203050"

    Rectangle {
        x: 40; y: 60; width: 160; height: 160; radius: 24; rotation: 15; clip: true; antialiasing: true
        gradient: Gradient {
            GradientStop { position: 0; color: "orange" }
            GradientStop { position: 1; color: "purple" }
        }
        Text { x: 20; y: 50; text: "Clipped text"; font.pixelSize: 40; color: "white" }
    }
    Rectangle {
        x: 180; y: 120; width: 180; height: 120; color: "lightgreen"; opacity: 0.6; layer.enabled: true
        Text { anchors.centerIn: parent; text: "A layer"; font.pixelSize: 24 }
    }
}
