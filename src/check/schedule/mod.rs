//! What runs, and when: the tasks of a configuration or of `--entry`, and the code of a cold start.

mod callers;
mod configuration;
mod entry;
mod lifetime;
mod offered;
mod start;
mod start_doubts;
mod start_order;
mod task_info;

pub use configuration::configure;
pub use lifetime::{construct_in_place, destroy};
pub use start::{
    base_may_call_back, computed_default, constructor_arguments, has_destructor, has_missing_constructor,
    is_constructed, lower_start, plan_start, refuse_hidden_calls, start_var,
};
pub use start_doubts::complete_cold_start;
pub use start_order::{plan_cold_start, postpone_jobs};
pub use task_info::{TaskInfo, note_tasks, update_task_info, with_tasks};
