import { $, closed, pause } from "./dom.js";

// Gives a file, or nothing if the user cancels.
export async function photograph(role) {
  const dialog = $("#camera");
  const video = $("video", dialog);
  const wanted = { facingMode: role === "person" ? "user" : "environment", width: { ideal: 1920 } };
  const stream = await navigator.mediaDevices.getUserMedia({ video: wanted }).catch((error) => {
    throw new Error(`The camera could not be opened (${error.message}). Allow it in the browser, or choose a file.`);
  });
  let file;
  video.srcObject = stream;
  const shutters = dialog.querySelectorAll("[data-seconds]");
  const arm = (on) => shutters.forEach((button) => (button.disabled = !on));
  arm(false);
  video.onloadeddata = () => arm(true);
  for (const button of shutters) {
    button.onclick = async () => {
      arm(false);
      for (let left = +button.dataset.seconds; left > 0 && stream.active; left--) {
        $("output", dialog).value = left;
        await pause(1);
      }
      if (!stream.active) return;
      file = new File([await still(video)], `${role}.jpg`, { type: "image/jpeg" });
      dialog.close();
    };
  }
  $("output", dialog).value = "";
  dialog.showModal();
  await closed(dialog);
  stream.getTracks().forEach((track) => track.stop());
  return file;
}

function still(video) {
  const canvas = new OffscreenCanvas(video.videoWidth, video.videoHeight);
  canvas.getContext("2d").drawImage(video, 0, 0);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.95 });
}
