"""Finds how a result was cropped, scaled and turned from its source, by matching SIFT features."""

from dataclasses import dataclass

import cv2
import numpy as np
from measure import Box, Size
from pictures import Floats
from PIL import Image

WORKING_SIZE = 800
LEAST_MATCHES = 15


@dataclass
class Placement:
    """An affine map from a result's pixels to its source's."""

    matrix: Floats
    size: Size
    source_size: Size

    @property
    def degrees(self) -> float:
        """How far the source was turned anticlockwise."""
        return float(np.degrees(np.arctan2(self.matrix[1, 0], self.matrix[0, 0])))

    @property
    def undistorted(self) -> bool:
        longer, shorter = np.linalg.svd(self.matrix[:, :2], compute_uv=False)
        return bool(longer / shorter < 1.025)

    @property
    def share(self) -> float:
        """The result's area, as a share of the source's."""
        return float(np.linalg.det(self.matrix[:, :2]) * np.prod(self.size) / np.prod(self.source_size))

    @property
    def overhang(self) -> float:
        """How far the result's corners reach beyond the source, in the source's pixels."""
        width, height = self.size
        corners = np.array([[0, 0, 1], [width, 0, 1], [0, height, 1], [width, height, 1]]) @ self.matrix.T
        return float(max(-corners.min(), (corners - self.source_size).max()))

    def in_result(self, box: Box) -> Box:
        """Where a box of the source lies in a result that was not turned."""
        corners = np.reshape(box, (2, 2)) - self.matrix[:, 2]
        left, top, right, bottom = (round(value) for value in (corners @ np.linalg.inv(self.matrix[:, :2]).T).flat)
        return left, top, right, bottom


def features(picture: Image.Image) -> tuple[Floats, cv2.typing.MatLike]:
    small = picture.convert("L")
    small.thumbnail((WORKING_SIZE, WORKING_SIZE))
    points, descriptors = cv2.SIFT.create(2000, contrastThreshold=0.015).detectAndCompute(np.asarray(small), None)
    places = np.array([point.pt for point in points]).reshape(-1, 2)
    return (places + 0.5) * np.divide(picture.size, small.size), descriptors


def locate(result: Image.Image, source: Image.Image) -> Placement | None:
    points, descriptors = features(result)
    source_points, source_descriptors = features(source)
    if len(points) < LEAST_MATCHES:
        return None
    pairs = cv2.BFMatcher().knnMatch(descriptors, source_descriptors, k=2)
    matches = [best for best, second in pairs if best.distance < 0.7 * second.distance]
    if len(matches) < LEAST_MATCHES:
        return None
    matrix, inliers = cv2.estimateAffine2D(
        points[[match.queryIdx for match in matches]], source_points[[match.trainIdx for match in matches]]
    )
    if inliers.sum() < LEAST_MATCHES:
        return None
    placement = Placement(np.asarray(matrix, dtype=np.float64), result.size, source.size)
    return placement if placement.share > 0.01 else None
