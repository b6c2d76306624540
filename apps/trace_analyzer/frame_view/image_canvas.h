#pragma once

#include <QImage>
#include <QWidget>
#include <functional>
#include <optional>

namespace sightline::analyzer {

// A picture to zoom into and move, with a pointer to one of its pixels.
class ImageCanvas : public QWidget {
 public:
  ImageCanvas();

  // The zoom or the pixel.
  std::function<void()> on_changed;

  // The zoom and the pinned pixel stay if the picture is as large as the one before.
  void show_picture(QImage picture);
  // In place of any picture.
  void show_message(const QString& message);
  const QImage& picture() const { return picture_; }
  const QString& message() const { return message_; }

  // Keeps the whole picture in view, until the user zooms or moves it.
  void fit();
  // In the screen's own pixels for each of the picture's.
  double zoom() const { return scale_ * devicePixelRatioF(); }
  void set_zoom(double zoom);
  // The one under the mouse, or else the one that was pinned by a click or the arrow keys.
  std::optional<QPoint> pixel() const { return hovered_ ? hovered_ : pinned_; }
  QRectF rect_of(QPoint pixel) const { return {corner_ + QPointF(pixel) * scale_, QSizeF(scale_, scale_)}; }

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void leaveEvent(QEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  struct Drag {
    QPointF from;
    QPointF corner;
    bool moved = false;
  };

  std::optional<QPoint> pixel_at(QPointF position) const;
  void place(QPointF corner, double scale);
  void zoom_by(double factor, QPointF pivot);
  void move_pin(QPoint step);

  QImage picture_;
  QSize size_;
  QString message_;
  // Where the picture's corner is, and how large a pixel of it.
  QPointF corner_;
  double scale_ = 1;
  bool fitting_ = true;
  std::optional<QPoint> hovered_;
  std::optional<QPoint> pinned_;
  std::optional<Drag> drag_;
};

}  // namespace sightline::analyzer
