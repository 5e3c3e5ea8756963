mod summary;
mod window;

pub use summary::Summary;
pub use window::Window;
