import cv2

square = np.zeros((8, 8), 'uint8')
square[2:5, 2:6] = 1
_, contours, hierarchy = cv2.findContours(square, cv2.RETR_TREE, cv2.CHAIN_APPROX_SIMPLE)
show(contours[0].ravel(), hierarchy.ravel())
